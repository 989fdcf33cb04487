from giant.taxonomy.roles import mark_roles


def test_brands_sizes_and_colours_make_variants(start, analyzer):
    clicked = {}
    for thing in ("faucet", "sink", "cabinet", "light", "mat"):
        clicked[f"kitchen {thing}"] = [f"Marlo Classic Kitchen {thing} in Grey"]
        clicked[f"white {thing}"] = [f"Keyo Modern Bath {thing} in White"]
    clicked |= {
        "marlo faucet": ["Marlo Bar Faucet"],
        "30 in. sink": ["Keyo 30 in. Sink"],
        "sink with drain": ["Keyo Sink with Drain"],
    }
    log, draft = start(clicked)
    nodes = mark_roles(draft, log, analyzer).nodes
    assert set(nodes["label"][nodes["role"] == "type"]) == {q for q in clicked if q.startswith("kitchen")}
    assert (nodes["role"] == "variant").sum() == 8


def test_a_word_that_opens_titles_only_when_searched_is_no_brand(start, analyzer):
    log, draft = start({query: [f"{query}大全", f"{query}推荐"] for query in ("赛车游戏", "韩国电影")})
    roles = mark_roles(draft, log, analyzer).nodes.set_index("label")["role"]
    assert roles.to_dict() == {"赛车游戏": "type", "韩国电影": "variant"}
