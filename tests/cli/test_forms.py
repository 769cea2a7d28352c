"""Small inputs as people save them, in forms/, against the model-written rows in expected.jsonl."""
import json
import unittest

from support import TOP, ProgramTest, has_libarchive

FORMS = TOP / "tests" / "forms"


class FormsTest(ProgramTest):
    def check(self, form):
        """An expected row lists the cells that matter; of a message, a part."""
        rows = self.solve(*form["args"], form["file"], cwd=FORMS, code=form["exit"])
        self.assertEqual(len(rows), len(form["rows"]), rows)
        for row, wanted in zip(rows, form["rows"]):
            self.assertIn(wanted.pop("message", ""), row["message"])
            self.assertEqual({column: row[column] for column in wanted}, wanted)

    def test_each_form_gives_its_rows(self):
        forms = [json.loads(line) for line in (FORMS / "expected.jsonl").read_bytes().splitlines()]
        files = {str(path.relative_to(FORMS)) for path in FORMS.glob("*/*")}
        self.assertEqual({form["file"] for form in forms}, files)
        for form in forms:
            with self.subTest(file=form["file"], args=form["args"]):
                if form["file"].endswith((".zip", ".tar.gz", ".xz")) and not has_libarchive():
                    form.update(exit=3, rows=[{"status": "unreadable", "message": "libarchive"}])
                self.check(form)


if __name__ == "__main__":
    unittest.main()
