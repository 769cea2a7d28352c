"""The pages of `audit` and `stats` in Chromium. $CHROMIUM and $CHROMEDRIVER outrank PATH."""
import json
import os
import shutil
import tempfile

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from support import ProgramTest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]
WIDTHS = [1280, 600, 320]

# Elements that stick out of the card around them, or out of the window.
OVERFLOWING = """
return [...document.querySelectorAll('body *')].filter(each => {
    const around = each.parentElement.closest('section, .tiles div, .banner') ?? document.body;
    return each.getBoundingClientRect().right > around.getBoundingClientRect().right + 1;
}).map(each => each.outerHTML.slice(0, 80));
"""


def find_program(setting, name):
    path = os.environ.get(setting) or shutil.which(name)
    if not path:
        raise RuntimeError(f"{name} is missing: run scripts/setup browser, or set {setting}")
    return path


class AuditPage(ProgramTest):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.TemporaryDirectory()
        cls.addClassCleanup(profile.cleanup)
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("CHROMIUM", "chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for flag in [*FLAGS, f"--user-data-dir={profile.name}"]:
            options.add_argument(flag)
        if os.geteuid() == 0:  # Chromium will not start as root with its sandbox
            options.add_argument("--no-sandbox")
        service = Service(find_program("CHROMEDRIVER", "chromedriver"))
        cls.browser = webdriver.Chrome(service=service, options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open_audit(self, *inputs):
        """Shows the page, and returns the same audit as JSON."""
        done = self.treecolor("audit", *inputs, "--json", "--html", "page.html", code=None)
        self.browser.get((self.folder / "page.html").as_uri())
        self.resize(WIDTHS[0])
        return json.loads(done.stdout)

    def resize(self, width):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.find(selector)]

    def counts(self, selector):
        return [int(text.replace(",", "")) for text in self.texts(selector)]

    def check_fit(self):
        for width in WIDTHS:
            self.resize(width)
            self.assertEqual(self.browser.execute_script(OVERFLOWING), [], f"at {width} pixels")

    def weak_corpus(self):
        self.treecolor("gen", "--count", 3000, "--nodes", "3..999", "--verdict", "true",
                       "-o", "weak.jsonl")
        return "weak.jsonl"

    def test_it_shows_the_figures_of_the_report(self):
        report = self.open_audit(self.weak_corpus(), self.write("bad.txt", "[1,2] 2 9\n"))
        self.assertEqual(self.texts(".tiles dd")[0], "3,000")
        self.assertEqual(self.counts(".tiles dd"),
                         [3000, report["decided_by_one"], report["duplicates"], 1])
        self.assertEqual(self.counts("#verdicts td data"), [3000, 0, 0])
        self.assertEqual(self.counts("#regions td data"),
                         list(report["winning_regions"].values())[:3])
        self.assertIn("always-true", report["survivors"])
        self.assertEqual(self.texts("#mistakes .bad code"), report["survivors"])
        self.assertEqual(self.texts("#problems th"), ["x-absent"])
        self.assertRegex(self.texts("#problems li")[0], "^bad.txt:1: ")
        for chart in ("size", "height", "margin"):
            self.assertEqual(self.counts(f"#{chart} td data"),
                             [each["cases"] for each in report[chart]["bins"]])

    def test_bars_are_to_scale_wide_and_narrow(self):
        bins = self.open_audit(self.weak_corpus())["size"]["bins"]
        counts = [each["cases"] for each in bins if each["cases"]]
        for width in WIDTHS:
            self.resize(width)
            lengths = [bar.rect["width"] for bar in self.find("#size .bar")]
            self.assertGreater(max(lengths), 60)
            self.assertEqual(len(lengths), len(counts))
            for length, count in zip(lengths, counts):
                self.assertAlmostEqual(length, max(lengths) * count / max(counts), delta=2.5)

    def test_charts_stand_side_by_side_only_where_they_fit(self):
        self.treecolor("gen", "--count", 2, "--nodes", 1100001, "-o", "huge.jsonl")
        self.open_audit(self.weak_corpus(), "huge.jsonl")
        for width, is_beside in [(1280, True), (320, False)]:
            self.resize(width)
            size, height = self.find("#size, #height")
            self.assertEqual(size.rect["y"] == height.rect["y"], is_beside)
        self.check_fit()

    def test_text_from_the_input_stays_text(self):
        markup = "</title></bdi><script>document.body.remove()</script><img src=x>&amp;" + "w" * 300
        record = json.dumps({"id": markup, "root": [1], "x": 1}) + "\n"
        name = self.write("<h2>" + "m" * 200, record * 2 + '{"root":[<hr>],"x":1}\n')
        self.open_audit(name)
        self.assertEqual(self.browser.title, f"Test audit: {name}")
        self.assertIn(markup, self.texts("#mistakes bdi"))
        self.assertEqual(self.find("script, img, hr, bdi *"), [])
        self.check_fit()

    def test_it_needs_nothing_else(self):
        self.browser.get_log("browser")
        self.open_audit(self.weak_corpus())
        self.assertEqual(self.browser.execute_script(
            "return performance.getEntriesByType('resource').length"), 0)
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_no_cases(self):
        self.open_audit(self.write("blank.txt", "\n"))
        self.assertEqual(self.counts(".tiles dd"), [0, 0, 0, 0])
        self.assertEqual(len(self.find("#mistakes .bad")), 11)
        self.assertEqual(self.find(".bars"), [])

    def test_the_groups_of_stats_stay_text_and_fit(self):
        keys = ["<script>document.title = 'run'</script>", "</table><img src=x>", "w" * 300]
        self.write("a", "".join(json.dumps({"root": [1, 2, 3], "x": 2, "k": key}) + "\n"
                                for key in keys))
        self.treecolor("stats", "a", "--by", "k", "--html", "page.html")
        self.browser.get((self.folder / "page.html").as_uri())
        shown = self.browser.find_elements(By.CSS_SELECTOR, "#groups tbody th")
        self.assertEqual([each.text for each in shown], sorted(keys))
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "script, img"), [])
        self.browser.find_element(By.TAG_NAME, "summary").click()
        for width in WIDTHS:
            self.resize(width)
            self.assertLessEqual(
                self.browser.execute_script("return document.documentElement.scrollWidth"), width)
