import os

print("true" if "USER_SECRET" in os.environ else "false")
