"""SPGNN's cross-language test: trained on one language's plots, and scored on the other's shared APIs.

plot2api sweep --config spgnn_languages:python13=PATH,r32=PATH,r14=PATH[,vectors=FILE][,augment=false]
"""

from plot2api_jax.configs.sweeps import downloads


def get_config(
    python13: str = "", r32: str = "", r14: str = "", vectors: str = "", recipe: str = "printed", augment: str = "true"
) -> dict:
    python, r = downloads(python13=python13), downloads(r32=r32, r14=r14)
    return {
        "title": "SPGNN across languages",
        "note": f"AP of the shared APIs, with the {recipe} recipe; line is matplotlib's plot. A row names the "
        "training set, and a column the test set. The paper does not say whether it augmented (here, "
        f"augment={augment}), nor which R set its figures are for; they stand beside R-32.",
        "runs": [
            {
                "row": title,
                "config": "spgnn",
                "arguments": data | {"vectors": vectors, "augment": augment, "recipe": recipe},
                "set": {"data.test": tuple(test | {"labels_in": language} for test in tests.values())},
                "columns": {
                    f"{test} {api}": (index, f"classes/{label}/ap")
                    for index, test in enumerate(tests)
                    for api, label in {"bar": "bar", "boxplot": "boxplot", "line": line}.items()
                },
            }
            for trained, line, tests, language in ((python, "plot", r, "r"), (r, "line", python, "python"))
            for title, data in trained.items()
        ],
        "published": {"Python-13": {"R-32 bar": 87.07, "R-32 boxplot": 84.85, "R-32 line": 96.70}},
    }
