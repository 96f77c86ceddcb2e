"""The script to beat: scikit-learn's Perceptron on the newsgroups, straight from the archive.

Arguments: the archive, then the groups to keep (all if none).
"""

import sys
import tarfile

from sklearn.datasets import _twenty_newsgroups as news
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Perceptron
from sklearn.metrics import classification_report


def main(path: str, *groups: str) -> None:
    texts, labels = {"train": [], "test": []}, {"train": [], "test": []}
    with tarfile.open(path) as archive:
        for entry in filter(tarfile.TarInfo.isfile, archive):
            folder, group, _ = entry.name.split("/")
            if group in groups or not groups:
                part = folder.rpartition("-")[2]
                text = news.strip_newsgroup_header(
                    archive.extractfile(entry).read().decode("latin1")
                )
                texts[part].append(news.strip_newsgroup_quoting(news.strip_newsgroup_footer(text)))
                labels[part].append(group)
    tfidf = TfidfVectorizer()
    model = Perceptron(eta0=0.1, max_iter=100, tol=None)
    model.fit(tfidf.fit_transform(texts["train"]), labels["train"])
    print(classification_report(labels["test"], model.predict(tfidf.transform(texts["test"]))))


if __name__ == "__main__":
    main(*sys.argv[1:])
