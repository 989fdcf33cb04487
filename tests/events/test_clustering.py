import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from giant.events.articles import read_articles
from giant.events.candidates import NEIGHBOURS, candidate_pairs, find_originals, keyword_communities
from giant.events.clustering import assign, event_vectors
from giant.events.communities import find_communities
from giant.events.terms import count_terms, read_terms
from giant.learning.sparse import unit_rows

NEWS = [
    ("2024-03-04 08:00", "Norvale Air cancels 200 flights as pilots strike"),
    ("2024-03-04 09:00", "Pilots' strike forces Norvale Air to cancel 200 flights"),
    ("2024-03-05 10:00", "青岚市化工厂爆炸致3人受伤"),
    ("2024-03-05 11:00", "青岚市一化工厂发生爆炸，3人受伤"),
    ("2024-03-05 12:00", "Museum returns bronze statue stolen in 1974"),
    ("2024-03-27 17:00", "Norvale Air pilots end strike after pay deal"),
    ("2024-04-20 09:00", "青岚市化工厂爆炸调查报告公布"),
]
EVENTS, STORIES = [1, 1, 2, 2, 3, 4, 5], [1, 1, 2, 2, 3, 1, 2]


def news(rows):
    return read_articles(pd.DataFrame(rows, columns=["time", "title"]).assign(id=range(len(rows))))[0]


def test_events_and_stories_in_any_order():
    placed = assign(news(NEWS).sample(frac=1, random_state=0)).sort_index()
    assert placed.to_dict("list") == {"event": EVENTS, "story": STORIES}


def test_one_at_a_time_gives_the_same_above_the_given_numbers():
    articles, known = news(NEWS), None
    for row in articles.index:
        new, statistics = articles.loc[[row]], count_terms(articles.loc[:row])
        known = pd.concat([known, new.join(assign(new, known, statistics, last_event=10, last_story=20))])
    assert (known.event - 10).tolist() == EVENTS
    assert (known.story - 20).tolist() == STORIES


def test_known_events_stay_apart_and_a_reprint_follows_its_original():
    articles = news([*NEWS[:2], NEWS[1]])
    known = articles[:2].assign(event=[7, 3], story=[5, 9])
    assert assign(articles[2:], known).to_numpy().tolist() == [[3, 9]]


def test_a_known_event_keeps_its_story():
    articles = news([NEWS[0], NEWS[4], NEWS[1]])
    known = articles[:2].assign(event=[7, 3], story=[5, 9])
    assert assign(articles[2:], known).to_numpy().tolist() == [[7, 5]]


@pytest.mark.parametrize("titles", [["!!!"], ["!!!", "", "?"], ["the", "of the", "Harbour reopens"]])
def test_articles_without_words_stand_alone(titles):
    placed = assign(news([("", title) for title in titles]))
    assert placed.event.nunique() == placed.story.nunique() == len(titles)


def test_a_daily_headline_is_no_reprint():
    days = ["2024-03-04 08:00", "2024-03-04 09:00", "2024-03-05 08:00"]
    terms = read_terms(news([(day, "Stock market today: live updates") for day in days]), None)
    assert find_originals(terms).tolist() == [0, 0, 2]


def test_statistics_add_up():
    articles = news(NEWS)
    assert np.array_equal(count_terms(articles[:3]) + count_terms(articles[3:]), count_terms(articles))
    assert not count_terms(articles[:0]).any()


def test_events_of_one_story_are_the_more_compatible():
    articles = news(NEWS).assign(event=EVENTS)
    events, vectors = event_vectors(articles, count_terms(articles))
    compatibility = (vectors @ vectors.T).toarray()
    assert events.tolist() == [1, 2, 3, 4, 5]
    assert compatibility.diagonal() == pytest.approx(1, abs=1e-5)
    assert compatibility[0, 3] > 0.3 > compatibility[0, 2]


def test_a_crowded_subject_gives_few_pairs_and_one_community():
    subjects = ["glacier avalanche rescue", "tariff treaty vote"]
    terms = read_terms(news([("", f"{subjects[n % 2]} w{n}") for n in range(1200)]), None)
    pairs = candidate_pairs(terms, np.arange(1200), first_new=1100)
    assert set(pairs.ravel()) >= set(range(1100, 1200)) >= set(pairs[:, 1])
    assert len(pairs) <= 100 * NEIGHBOURS
    assert (pairs[:, 0] % 2 == pairs[:, 1] % 2).all()
    assert pd.factorize(keyword_communities(terms.vectors))[0].tolist() == [0, 1] * 600


@pytest.mark.parametrize(("shared", "groups"), [(0.15, 2), (1, 1)])
def test_one_link_joins_two_large_groups_only_if_their_articles_are_alike(shared, groups):
    vectors = unit_rows(sparse.csr_matrix(np.column_stack([np.eye(200), np.full(200, shared)])))
    labels, link = np.arange(200) // 100, np.array([[0, 199]])
    found = find_communities(labels, 0, np.ones(200, bool), vectors, link, np.ones(1), 0.3)
    assert len(set(found)) == groups
