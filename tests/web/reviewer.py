"""Someone at the keyboard."""

from urllib.parse import urljoin


class Reviewer:
    def __init__(self, page, link):
        self.page, self.link, self.errors = page, link, []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)
        self.open(link)

    def _note(self, message):
        if message.type == "error" and "the server responded with a status of 4" not in message.text:
            self.errors.append(message.text)

    def open(self, path):
        self.page.goto(urljoin(self.link, path))
        self.wait()

    def wait(self):
        self.page.wait_for_selector("body[aria-busy=false]:not(:has(.stale)), dialog[open]")

    def press(self, *keys):
        """As fast as the browser takes them."""
        for key in keys:
            self.page.keyboard.press(key)
        self.wait()

    def answer(self, text="", refused=False):
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
        self.page.wait_for_selector(".fault:not(:empty)" if refused else "body:not(:has(dialog))")
        self.wait()

    def decide(self, key, text):
        self.press(key)
        self.answer(text)

    def find(self, text):
        self.press("/")
        self.page.keyboard.type(text)
        self.press("Enter")

    def tag(self, text):
        self.page.keyboard.type(text)
        self.page.keyboard.press("Control+Enter")
        self.page.wait_for_selector(".found table")

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def text(self, selector):
        return self.page.locator(selector).text_content()

    @property
    def label(self):
        return self.text("article h1")

    @property
    def status(self):
        return self.text("article .title .tag")

    @property
    def rows(self):
        return self.page.locator(".rows .label").evaluate_all("all => all.map(e => e.firstChild.data)")
