"""The app in a real Chromium, by keyboard."""

from urllib.parse import quote

from giant.ontology.reading import Ontology
from giant.web.app import STATIC
from tests.ontology.drafting import decide, ids_of, isa_of, node, publish, seed, shop, statuses_of

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'


def test_a_review_survives_a_rebuild(giant, examples, tmp_path, serve, visit):
    log, out = tmp_path / "clicks.csv", tmp_path / "ontology"
    rows = (examples / "shop/clicks.csv").read_text("utf-8")
    log.write_text(
        rows + "<b>air fryer</b>,d900,Air Fryer <script>alert(1)</script>,Small Appliances,900\n", "utf-8"
    )
    giant("build", log, "--out", out)
    ann = visit(serve(out))
    ann.decide("n", "Ann")

    ann.find("<b>air fryer</b>")
    assert "<b>air fryer</b>" in ann.texts(".texts span")
    assert "Air Fryer <script>alert(1)</script>" in ann.texts(".texts span")
    ann.find("cast iron skillet")
    assert {"cast iron skillet", "Cast Iron Skillet"} <= set(ann.texts("mark"))
    assert ann.texts(".graph .chosen text") == ["cast", "iron", "skillet"]
    assert len(ann.texts(".graph .step")) == 4
    assert ann.texts(".graph .arc")
    ann.press("a")
    ann.find("dutch oven")
    ann.decide("e", "cocotte 铸铁锅")
    ann.find("french press")
    ann.decide("m", "coffee maker")
    ann.find("hammock")
    ann.decide("v", "Hiking")
    ann.find("carbon steel wok")
    ann.press("r")
    ann.find("headlamp")
    ann.press("r")
    assert ann.text("#notice span") == "Rejected “headlamp”"
    ann.press("u")

    log.write_text(rows + "cast iron skillet,d901,Big Cast Iron Skillet,Skillets,5000\n", "utf-8")
    giant("build", log, "--out", out)
    ann.open("/")
    assert "build 2" in ann.text("#build")
    ann.find("cast iron skillet")
    assert ann.status == "accepted"
    assert "Accepted by Ann" in ann.text(".decided")
    now, before = (int(text.replace(",", "")) for text in ann.texts("article td.figure"))
    assert now == before + 5000
    ann.find("铸铁")
    assert ann.label == "cocotte 铸铁锅"
    ann.find("french press")
    assert ann.label == "coffee maker"
    ann.find("hammock")
    assert ann.texts(".path a")[-1] == "Hiking"
    ann.find("carbon steel wok")
    assert ann.status == "rejected"
    ann.find("headlamp")
    assert ann.status == "proposed"
    ann.press("4")
    assert ann.texts("td:nth-child(6)") == ["undone by Ann"] + ["standing"] * 5


def test_quick_keys_each_meet_their_own_node_across_pages(tmp_path, serve, visit):
    labels = [f"part {number}" for number in range(70)]
    publish(tmp_path, [node(label, clicks=1000 - number) for number, label in enumerate(labels)])
    ann = visit(serve(tmp_path))
    ann.press(*"arssa" * 12)
    expected = ["accepted", "rejected", "proposed", "proposed", "accepted"] * 12 + ["proposed"] * 10
    assert [statuses_of(tmp_path)[label] for label in labels] == expected
    assert (ann.rows, ann.label, ann.text(".total")) == (labels, "part 60", "34 items")
    ann.press("u", "u")
    assert (ann.label, ann.status, ann.text(".total")) == ("part 56", "proposed", "36 items")


def test_filters_are_in_the_address_and_bulk_actions_follow_them(store, serve, visit):
    ann = visit(serve(store))
    ann.press("f")
    ann.press("Tab", "Tab", "Tab", "Enter")
    ann.answer("saw")
    assert set(ann.rows) == {"saw", "circular saw", "table saw"}
    ann.press("j")
    label = ann.label
    ann.open(ann.page.url)
    assert (len(ann.rows), ann.label) == (3, label)
    before = statuses_of(store)
    ann.press("Shift+R")
    assert ann.text("dialog h1") == "Reject 3 items in this filter?"
    ann.answer()
    assert statuses_of(store) == before | dict.fromkeys(("saw", "circular saw", "table saw"), "rejected")
    ann.press("u")
    assert statuses_of(store) == before

    ann.press("2", "l", "l")
    assert (ann.rows[:3], ann.label) == (["Tools", "Drills", "saw"], "Drills")
    ann.decide("Shift+A", "")
    assert statuses_of(store) == before | dict.fromkeys(("hammer drill", "cordless hammer drill"), "accepted")
    ann.open(f"/browse?at={ids_of(store)['table saw']}")
    assert (ann.rows[:5], ann.label) == (["Tools", "Drills", "saw", "circular saw", "table saw"], "table saw")
    ann.decide("v", "drills")
    assert (ann.label, ann.texts(".path a")) == ("table saw", ["Tools", "Drills"])


def test_a_move_offers_candidates_and_the_head_of_the_label_but_no_lookalikes(tmp_path, serve, visit):
    others = [node(label) for label in ("faucet", "faucet repair", "kitchen pull out faucet", "Plumbing")]
    publish(tmp_path, [node("kitchen faucet", clicks=99, candidates=[("Plumbing", 0.3)]), *others])
    ann = visit(serve(tmp_path))
    ann.press("v")
    ann.page.wait_for_selector(".options li")
    assert ann.texts(".options b") == ["Plumbing", "faucet"]
    ann.press("ArrowDown")
    ann.answer()
    assert (ann.label, ann.texts(".path a")) == ("kitchen faucet", ["faucet"])


def test_the_second_editor_is_told_and_a_cycle_is_refused(store, serve, visit):
    ann = visit(f"{serve(store)}queue?at={ids_of(store)['saw']}")
    decide(store, ("saw", "reject"), who="Bob")
    ann.press("a")
    assert "'Bob' rejected 'saw'" in ann.text("#notice.trouble")
    assert (ann.label, ann.status) == ("saw", "rejected")
    ann.press("a")
    assert statuses_of(store)["saw"] == "accepted"

    ann.press("k", "v")
    ann.answer("table saw", refused=True)
    assert "cycle" in ann.text(".fault")
    assert ("saw", "Tools") in isa_of(store)


def test_every_view_shows_markup_as_text_and_read_only_decides_nothing(tmp_path, serve, visit):
    odd = node(MARKUP, "Odd", queries=[MARKUP, "b", "c"], titles=[MARKUP, "B", "C"], aliases=[MARKUP + "s"])
    publish(tmp_path, shop())
    publish(tmp_path, [*shop(), seed("http://x/#odd?", "Odd"), odd], unclicked=[(MARKUP + "?", 3)])
    decide(tmp_path, ("sofa", "rename", "<i>" + MARKUP), who=MARKUP)
    ann, id = visit(serve(tmp_path, "--read-only")), ids_of(tmp_path)[MARKUP]
    for view in sorted({path.stem for path in (STATIC / "views").glob("*.js")} - {"docs", "hot", "story"}):
        ann.open(f"/{view}?id={id}&at={id}" + f"&q={quote(MARKUP)}" * (view == "query"))
        if view == "tag":
            ann.tag(MARKUP)
        assert MARKUP in ann.text("main"), view
        assert ann.texts("main img") == []
    ann.open(f"/node?id={id}")
    ann.press("a")
    assert "read-only" in ann.text("#notice")
    assert Ontology(tmp_path).node(id)["status"] == "proposed"
    ann.page.click(".path a")
    ann.wait()
    assert ann.label == "Odd"

    ann.press("?")
    assert "Merge into another node" in ann.text("dialog")
    ann.open("/docs")
    ann.page.get_by_text("/api/search").click()
    ann.page.locator("details[open] [name=q]").fill("耳机")
    ann.press("Enter")
    ann.page.wait_for_selector("pre:has-text('无线耳机')")


def test_a_pasted_text_is_tagged_and_a_query_is_understood(store, serve, visit):
    ann, before = visit(serve(store)), statuses_of(store)
    ann.page.click("nav a[href='/tag']")
    ann.wait()
    ann.tag("our table saw and 无线耳机")  # typed, so its letters must not act as keys
    assert {"table saw", "无线耳机"} <= set(ann.texts(".found td a"))
    assert (ann.page.url.endswith("/tag"), statuses_of(store)) == (True, before)
    ann.page.get_by_role("link", name="table saw").click()
    ann.wait()
    ann.press("r")
    ann.page.go_back()
    ann.page.wait_for_selector("textarea:focus")
    ann.tag(" again")
    assert {"table saw", "无线耳机"} & set(ann.texts(".found td a")) == {"无线耳机"}

    ann.open("/query")
    ann.page.keyboard.type("circuler saw")
    ann.press("Enter")
    assert (ann.text("main p b"), ann.texts(".found td a")[0]) == ("circular saw", "circular saw")
    ann.page.get_by_role("link", name="acme").click()
    ann.wait()
    assert ann.page.input_value("main input") == "acme"


def test_the_printed_link_lets_a_colleague_in_who_must_give_a_name(store, serve, visit):
    ann = visit(serve(store, "--allow-host", "review.example.org"))
    assert "token" not in ann.page.url
    label = ann.label
    ann.decide("a", "李安")
    [made] = Ontology(store).decisions()["items"]
    assert (made["label"], made["who"]) == (label, "李安")
