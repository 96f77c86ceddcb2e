from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import _twenty_newsgroups as news

from tui_perceptron.data.texts.mail import strip

PIECES = ["\n", "\n", "\n\n", " ", "--", "\r", "\x85", ">", "|", "word", "writes", " in", ":"]
PIECES += ["writes in", "writes:", "wrote:", "says:", "said:", "In article", "Quoted from"]
THEIRS = {
    "headers": news.strip_newsgroup_header,
    "footers": news.strip_newsgroup_footer,
    "quotes": news.strip_newsgroup_quoting,
}


@given(st.lists(st.sampled_from(PIECES), min_size=5).map("".join))
def test_it_equals_scikit_learn(text):
    expected = text
    for part, theirs in THEIRS.items():
        assert strip(text, [part]) == theirs(text)
        expected = theirs(expected)
    assert strip(text, ["quotes", "footers", "headers"]) == expected


def test_a_post():
    post = "Subject: oil\n\nSomeone wrote:\n> Which oil?\nAny.\n--\nMy motto\n"
    assert strip(post, THEIRS) == "Any."
    assert strip(post, []) == post
