"""Kireyev (2008): LSA against a topic model, on articles, paragraphs and sentences."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

import wslab as ws
from wslab import texts
from wslab.corpus.store.language import stop_words
from wslab.io.nltk_data import wordnet
from wslab.replication import Estimate, Evidence
from wslab.texts.scorers import TextResult
from wslab.texts.trained import jensen_shannon, symmetric_kl

TOKENS = 13_000_000  # as many as the paper's TASA corpus has
TOPICS, ITERATIONS = 300, 200  # the paper has 500 iterations
SEEDS = range(3)
# The paper prints no stop list, but its second Table 5 gives these two words a topic.
STOP_WORDS = sorted(set(stop_words()) - {"was", "when"})
# Its example leaves out only "a", "by" and "the", so it may have had a list as short as this.
FEW_STOP_WORDS = ["a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "by", "for", "with"]

# Six categories of seven articles decide little. These are model-labelled titles in Wikipedia.
MORE_ARTICLES = {
    "sports": "Basketball, Cricket, Volleyball, Badminton, Archery, Wrestling, Softball, Lacrosse, "
    "Handball, Judo, Surfing, Curling, Polo, Bowling",
    "animals": "Lion, Leopard, Cheetah, Gorilla, Camel, Kangaroo, Rabbit, Hippopotamus, Otter, "
    "Beaver, Moose, Coyote, Raccoon, Hyena",
    "countries": "Norway, Peru, Ghana, Nepal, Chile, Portugal, Vietnam, Morocco, Hungary, "
    "Bolivia, Uganda, Mongolia, Ecuador, Tunisia",
    "sciences": "Astronomy, Geology, Anthropology, Linguistics, Ecology, Botany, Zoology, "
    "Genetics, Archaeology, Meteorology, Statistics, Biochemistry, Oceanography, Paleontology",
    "religions": "Sikhism, Jainism, Taoism, Shinto, Zoroastrianism, Confucianism, Protestantism, "
    "Lutheranism, Methodism, Anglicanism, Sufism, Mormonism, Wicca, Calvinism",
    "diseases": "Malaria, Tuberculosis, Cholera, Measles, Leprosy, Smallpox, Rabies, Epilepsy, "
    "Leukemia, Meningitis, Tetanus, Hepatitis, Gout, Arthritis",
}
MORE_CATEGORIES = {
    "planets": "Venus, Mars, Jupiter, Saturn, Uranus, Neptune, Pluto",
    "metals": "Iron, Copper, Zinc, Nickel, Tin, Silver, Platinum",
    "instruments": "Piano, Violin, Flute, Trumpet, Clarinet, Cello, Harp",
    "fruits": "Apple, Banana, Pear, Peach, Mango, Lemon, Pineapple",
    "rivers": "Nile, Danube, Rhine, Ganges, Mekong, Euphrates, Zambezi",
    "cities": "Vienna, Madrid, Cairo, Lisbon, Prague, Oslo, Nairobi",
    "philosophers": "Plato, Aristotle, Socrates, Immanuel Kant, David Hume, John Locke, Epicurus",
    "composers": "Johannes Brahms, Joseph Haydn, Franz Schubert, Giuseppe Verdi, "
    "Antonio Vivaldi, Claude Debussy, Robert Schumann",
    "wars": "Korean War, Crimean War, Gulf War, Falklands War, War of 1812, Peloponnesian War, "
    "Winter War",
    "languages": "French language, German language, Spanish language, Russian language, "
    "Japanese language, Dutch language, Italian language",
    "gods": "Zeus, Hera, Athena, Poseidon, Hermes, Artemis, Ares",
    "organs": "Heart, Liver, Kidney, Lung, Stomach, Pancreas, Spleen",
    "drinks": "Beer, Wine, Tea, Coffee, Whisky, Vodka, Rum",
    "music styles": "Jazz, Blues, Reggae, Disco, Funk, Ska, Techno",
    "vehicles": "Bicycle, Motorcycle, Bus, Truck, Helicopter, Tram, Submarine",
    "ideologies": "Socialism, Liberalism, Conservatism, Fascism, Anarchism, Communism, Nationalism",
    "storms": "Tornado, Thunderstorm, Tropical cyclone, Blizzard, Lightning, Hail, Monsoon",
    "games": "Chess, Poker, Backgammon, Dominoes, Scrabble, Mahjong, Blackjack",
}


class OneSample(texts.TextModel):
    """A topic model in which a text's mixture comes from one assignment of topics to its tokens.

    That is the paper's method (Section 2.2), while `Topics` takes the mean of 30 assignments.
    """

    def __init__(self, topics: texts.Topics, seed: int) -> None:
        super().__init__(topics.space, None, symmetric_kl)
        self.assigned = cache(lambda text: topics.assign(text, seed).dropna().to_numpy(int))

    def fold_in(self, numbered: Sequence[np.ndarray]) -> np.ndarray:
        size = self.space.shape[1]
        mixtures = np.zeros((len(numbered), size))
        for row, tokens in enumerate(numbered):
            if len(tokens):
                assigned = self.assigned(" ".join(self.space.rows[tokens]))
                mixtures[row] = np.bincount(assigned, minlength=size) + 50 / size
        return mixtures / np.maximum(mixtures.sum(axis=1, keepdims=True), 1)

    def word_fit(self, words: np.ndarray, text: np.ndarray) -> np.ndarray:
        """φ(w)·θ(d), with φ(w) as the word's distribution over topics."""
        return self.space.matrix[words] @ self.fold_in([text])[0]


def articles_of(corpus: ws.Corpus, categories: dict[str, str]) -> pd.DataFrame:
    """The longest document of each title that the corpus has, unless it is a stub."""
    category = {title: name for name, titles in categories.items() for title in titles.split(", ")}
    documents = corpus.documents[corpus.documents["title"].isin(category)].query("tokens >= 1_000")
    rows = [
        (title, category[title], "\n".join(map(" ".join, corpus.paragraphs(int(number)))))
        for title, number in documents.groupby("title")["tokens"].idxmax().items()
    ]
    return pd.DataFrame(rows, columns=["title", "category", "text"])


def opening(text: str) -> str:
    """The first 15 paragraphs, with no headings or items of a list."""
    return "\n".join([line for line in text.split("\n") if len(line.split()) >= 20][:15])


class Study:
    """The test texts, and the models that were trained without them."""

    def __init__(self, corpus: ws.Corpus) -> None:
        names = ["titles", "categories", "levels", "paraphrases", "lee50"]
        self.tests = {name: texts.load_texts(name, corpus) for name in names}
        own = self.tests["categories"]
        self.is_wikipedia = "stand-in" not in own.attrs["note"]
        for name, more in {"articles": MORE_ARTICLES, "more categories": MORE_CATEGORIES}.items():
            self.tests[name] = (
                pd.concat([own, articles_of(corpus, more)]) if self.is_wikipedia else own
            )
        # The paper's paragraphs are from textbooks, and an encyclopedia is nearer to those than
        # the news is.
        articles = self.tests["articles"]
        expository = pd.DataFrame(
            {"title": "article " + articles["title"], "text": articles["text"].map(opening)}
        )
        self.tests["paragraphs"] = pd.concat(
            [self.tests["levels"], *[expository] * self.is_wikipedia]
        )
        training = texts.leave_out(corpus, *self.tests.values())
        self.training = training.subset(TOKENS) if training.size > TOKENS else training
        self.scores = cache(self._scores)

    @cached_property
    def lsa(self) -> texts.LSA:
        return texts.LSA(self.training, 300, stop_words=STOP_WORDS)

    @cached_property
    def topics(self) -> texts.Topics:
        return texts.Topics(self.training, TOPICS, iterations=ITERATIONS, stop_words=STOP_WORDS)

    @cached_property
    def samples(self) -> list[OneSample]:
        return [OneSample(self.topics, seed) for seed in SEEDS]

    def models(self, name: str) -> list[texts.TextModel]:
        """Each score is the mean over these."""
        if name == "LSA":
            return [self.lsa]
        if name == "mean of 30":
            return [self.topics]
        if name == "one seed":  # enough for whole articles, whose many tokens even out the noise
            return [self.samples[0]]
        metric = {"Topics": symmetric_kl, "Jensen-Shannon": jensen_shannon}[name]
        return [sample.under(metric) for sample in self.samples]

    def _scores(self, test: Callable[..., TextResult], on: str, model: str) -> pd.Series:
        """The score of each category, or else of each title."""
        results = [test(each, self.tests[on]) for each in self.models(model)]
        items = pd.concat(result.items for result in results)
        by = "title" if "title" in items else "category"
        return items.groupby(by)[results[0].measure].mean()

    def lsa_lead(
        self, test: Callable[..., TextResult], on: str, rival: str, of: str, chance: Any = 0
    ) -> Evidence:
        lsa, topics = self.scores(test, on, "LSA"), self.scores(test, on, rival)
        beyond = [Estimate.mean(scores - chance) for scores in (lsa, topics)]
        return Evidence(Estimate.mean(lsa - topics, of), beyond)


def titles(study: Study) -> dict[Any, Callable[[], Any]]:
    @cache
    def known() -> pd.DataFrame:
        articles = study.tests["titles"]
        return articles[~articles["title"].isin(texts.title_rank(study.lsa, articles).missing)]

    def ranks(model: texts.TextModel) -> np.ndarray:
        return texts.title_rank(model, known()).items["rank"].to_numpy()

    def by_lift(title: str, text: str, power: int) -> float:
        """The title's rank by P(w|d) over the word's frequency; with a power of 0, by rarity."""
        fit = study.topics.keywords(text) ** power
        lift = fit / fit.index.map(study.training.frequency)
        own = lift[lift.index.intersection(texts.words_of([title.lower()])[0])].to_numpy().max()
        return ((lift >= own).sum() - 1) / len(lift)  # a tie counts against the title

    def lifted(power: int) -> np.ndarray:
        return np.array([by_lift(row.title, row.text, power) for row in known().itertuples()])

    def lsa_sooner(others: np.ndarray, chance: Any) -> Evidence:
        """The topic model must beat its own chance level, or there is no contest."""
        difference = Estimate.mean(ranks(study.lsa) - others, "articles")
        return Evidence(difference, [Estimate.mean(chance - others)])

    # Equation 8 equates P(w|d) with φ(w)·θ(d), but Section 2.2 defines φ(w) as a distribution over
    # topics. Table 1 must use the latter: P(w|d) would put "was" first, not "hydroxide" or "mali".
    return {
        "titles": lambda: lsa_sooner(lifted(1), lifted(0)),
        "titles-plain": lambda: lsa_sooner(ranks(study.samples[0]), 0.5),
        ("titles-plain", "words ranked by their probability in the text"): lambda: lsa_sooner(
            ranks(study.topics), 0.5
        ),
    }


def categories(study: Study) -> dict[Any, Callable[[], Any]]:
    test = texts.category_separation

    def separation(model: str) -> Estimate:
        return Estimate.mean(study.scores(test, "more categories", model), "categories")

    def further(on: str = "more categories", rival: str = "one seed") -> Evidence:
        return study.lsa_lead(test, on, rival, "categories")

    def sorted_rightly(model: texts.TextModel, table: pd.DataFrame) -> Estimate:
        """The share of articles that are, on average, most like their own category."""
        own = table["category"].to_numpy()
        similar = pd.DataFrame(model.similarities(table["text"])).mask(np.eye(len(own), dtype=bool))
        return Estimate.share(similar.groupby(own).mean().idxmax() == own, of="articles")

    def perfect(on: str) -> Evidence | str:
        if not study.is_wikipedia:
            return "the corpus lacks the paper’s articles"
        shares = [sorted_rightly(model, study.tests[on]) for model in (study.lsa, study.samples[0])]
        return Evidence(min(shares, key=lambda share: share.value), further("categories").on)

    own = "the paper’s articles alone"
    return {
        "lsa-categories": partial(separation, "LSA"),
        "topics-categories": partial(separation, "one seed"),
        "further": further,
        ("further", own): partial(further, "categories"),
        ("further", f"{own}, and the mean of 30 samples"): partial(
            further, "categories", "mean of 30"
        ),
        "perfect": partial(perfect, "articles"),
        ("perfect", own): partial(perfect, "categories"),
    }


def paragraphs(study: Study) -> dict[Any, Callable[[], Any]]:
    def coherence(model: str, on: str = "paragraphs") -> Estimate:
        return Estimate.mean(study.scores(texts.paragraph_coherence, on, model), "texts")

    def easier() -> Evidence:
        items = texts.paragraph_coherence(study.lsa, study.tests["levels"]).items
        table = items.pivot_table("coherence", "title", "level")
        paired = Estimate.mean(table["easier"] - table["harder"], "texts at both levels")
        apart = Estimate.mean(table["easier"], "texts") - Estimate.mean(table["harder"], "texts")
        return Evidence(apart if np.isnan(paired.low) else paired, [coherence("LSA", "levels")])

    def order(on: str = "paragraphs", rival: str = "Topics") -> Evidence:
        chance = texts.order_recovery(study.lsa, study.tests[on]).details["chance"]
        return study.lsa_lead(texts.order_recovery, on, rival, "texts", chance)

    news = "the texts at two levels alone"
    return {
        "lsa-coherence": partial(coherence, "LSA"),
        ("lsa-coherence", news): partial(coherence, "LSA", "levels"),
        "topics-coherence": partial(coherence, "Topics"),
        ("topics-coherence", news): partial(coherence, "Topics", "levels"),
        "easier": easier,
        "order": order,
        ("order", news): partial(order, "levels"),
        ("order", "the mean of 30 samples"): partial(order, rival="mean of 30"),
    }


def kinds_of_sentence(study: Study) -> dict[Any, Callable[[], Any]]:
    levels = study.tests["levels"]

    @cache
    def by_text() -> pd.DataFrame:
        """The mean similarity of each kind of pair, for each text that gave the first sentence."""
        pairs = texts.sentence_pairs(levels, 1_000)
        sources = [
            next(title for title, text in levels[["title", "text"]].to_numpy() if first in text)
            for first in pairs["text1"]
        ]
        similarity = study.lsa.paired(pairs["text1"], pairs["text2"])
        pairs = pairs.assign(source=sources, similarity=similarity)
        return pairs.pivot_table("similarity", "source", "kind")

    def gap(upper: str, lower: str) -> Estimate:
        return Estimate.mean(by_text()[upper] - by_text()[lower], "texts")

    def paraphrase() -> Evidence:
        pairs = study.tests["paraphrases"].query("score == 1")[:1_000]
        alike = Estimate.mean(study.lsa.paired(pairs["text1"], pairs["text2"]), "pairs")
        adjacent = Estimate.mean(by_text()["adjacent"], "texts")
        return Evidence(alike - adjacent, [gap("adjacent", "random")])

    return {
        "paraphrase": paraphrase,
        "adjacent": lambda: Evidence(gap("adjacent", "jump"), [gap("adjacent", "random")]),
        "jump": lambda: Evidence(gap("jump", "random"), [gap("adjacent", "random")]),
    }


def judgements(study: Study) -> dict[Any, Callable[[], Any]]:
    def agrees_better(
        pairs: pd.DataFrame, units: np.ndarray, of: str, rival: str, scale: Callable[..., Any]
    ) -> Evidence:
        """LSA's lead in correlation. A pair counts as often as all its units are drawn."""
        models = [study.lsa, *study.models(rival)]
        found = [model.paired(pairs["text1"], pairs["text2"]) for model in models]
        values = np.array([pairs["score"], *found], float)
        known = np.isfinite(values).all(axis=0)
        values = np.array([scale(row) for row in values[:, known]])

        def correlations(drawn: np.ndarray) -> tuple[float, float]:
            weights = np.bincount(drawn, minlength=units.max() + 1)[units[known]].prod(axis=1)
            covariance = np.cov(values, fweights=weights)
            r = covariance[0] / np.sqrt(covariance[0, 0] * covariance.diagonal())
            return r[1], r[2:].mean()

        every = np.unique(units)
        lead = Estimate.bootstrap(lambda drawn: np.subtract(*correlations(drawn)), every, of=of)
        best = Estimate.bootstrap(lambda drawn: max(correlations(drawn)), every)
        return Evidence(lead, [best], coverage=known.mean())

    def ratings(rival: str = "Topics", scale: Callable[..., Any] = np.asarray) -> Evidence:
        pairs = study.tests["lee50"]
        units = pd.factorize(pairs[["text1", "text2"]].to_numpy().ravel())[0].reshape(-1, 2)
        return agrees_better(pairs, units, "news items", rival, scale)

    frequency = cache(study.training.frequency)

    def paraphrases(rival: str = "Topics", least: int = 20) -> Evidence:
        """The paper leaves out pairs with a rare word, but does not say how rare."""
        pairs = study.tests["paraphrases"]
        words = texts.words_of(pairs["text1"] + " " + pairs["text2"])
        rare = {word for word in set().union(*words) if frequency(word) < least}
        pairs = pairs[[rare.isdisjoint(each) for each in words]]
        return agrees_better(pairs, np.arange(len(pairs))[:, None], "pairs", rival, np.asarray)

    averaged = "the mean of 30 samples"
    return {
        "ratings": ratings,
        ("ratings", averaged): partial(ratings, "mean of 30"),
        ("ratings", f"{averaged}, and a rank correlation"): partial(
            ratings, "mean of 30", rankdata
        ),
        "paraphrases": paraphrases,
        ("paraphrases", averaged): partial(paraphrases, "mean of 30"),
        ("paraphrases", "the Jensen-Shannon divergence"): partial(paraphrases, "Jensen-Shannon"),
        ("paraphrases", "only words seen 50 times or more"): partial(paraphrases, least=50),
    }


def lengths(study: Study) -> dict[Any, Callable[[], Any]]:
    def words() -> pd.DataFrame:
        return pd.DataFrame({"frequency": study.lsa.space.frequencies, "length": study.lsa.lengths})

    def with_frequency() -> Estimate:
        ranks = words().sample(min(2_000, len(words())), random_state=0).rank().T.to_numpy()
        return Estimate.bootstrap(lambda x, y: np.corrcoef(x, y)[0, 1], *ranks, of="words")

    def with_senses() -> Estimate:
        common = words().query("frequency >= 100")
        common = common.assign(senses=[len(wordnet().synsets(word)) for word in common.index])
        common = common.query("senses > 0")
        band = pd.qcut(common["frequency"].rank(method="first"), 20)
        usual = common.groupby(band, observed=True)["length"].transform("median")
        relative, many = np.log(common["length"] / usual), common["senses"] >= 4
        return Estimate.mean(relative[many], "words") - Estimate.mean(relative[~many], "words")

    return {"lengths": with_frequency, "senses": with_senses}


def moving_tokens(study: Study) -> dict[Any, Callable[[], Any]]:
    def beyond_resampling(topics: texts.Topics, text: str, changed: str, seed: int) -> float:
        """The share of the later tokens that move, less that of the same text sampled again."""
        first, other, again = (
            topics.assign(each, 3 * seed + i).dropna().to_numpy()[1:]
            for i, each in enumerate([text, changed, text])
        )
        return np.mean(first != other) - np.mean(first != again)

    @cache
    def swaps() -> list[tuple[list[str], str, str]]:
        """Sentences, each with its first content word and that word's nearest common neighbour."""
        space, stops = study.lsa.space, set(stop_words())
        usual = space.rows[np.argsort(-space.frequencies, kind="stable")[:3_000]].difference(stops)
        drawn = texts.sentence_pairs(study.tests["levels"], 1_000)["text1"].drop_duplicates()
        found = []
        for words in texts.words_of(drawn.sample(300, random_state=0).str.lower()):
            content = [word for word in words if word in space and word not in stops]
            if len(content) >= 3:
                words.remove(first := content[0])
                near = space.distances([first], usual.drop(first, errors="ignore")).iloc[0].idxmin()
                found.append((words, first, near))
        return found

    def restless(topics: texts.Topics) -> Estimate:
        def of_sentence(rest: list[str], first: str, near: str) -> float:
            if first not in topics.space or near not in topics.space:
                return np.nan
            text, changed = (" ".join([word, *rest]) for word in (first, near))
            return float(np.mean([beyond_resampling(topics, text, changed, s) for s in SEEDS]))

        return Estimate.mean([of_sentence(*swap) for swap in swaps()], "sentences")

    def with_function_words() -> Estimate:
        part = study.training.subset(0.25)
        return restless(texts.Topics(part, 100, iterations=150, stop_words=FEW_STOP_WORDS))

    kept = "most function words kept, with 100 topics from a quarter of the text"
    return {"restless": lambda: restless(study.topics), ("restless", kept): with_function_words}


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Any]]:
    study = Study(corpus)
    parts = titles, categories, paragraphs, kinds_of_sentence, judgements, lengths, moving_tokens
    return {key: found for part in parts for key, found in part(study).items()}
