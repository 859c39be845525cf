"""Scores baskets with another program's PMML engine. It runs apart, to keep Java out of the tests.

Standard input has a list of jobs, each a file and its baskets. The answer is what each basket gets.
"""

import json
import sys


def with_pypmml(path, baskets):
    from pypmml import Model

    model = Model.load(path)
    for at, basket in enumerate(baskets):
        answers = [model.predict({"transaction": str(at), "item": item}) for item in basket]
        yield dict(answers[-1])


def with_jpmml(path, baskets):
    from jpmml_evaluator import make_backend, make_evaluator
    from jpype import JClass

    backend = make_backend("jpype")
    source = JClass("javax.xml.transform.stream.StreamSource")(JClass("java.io.File")(path))
    JClass("org.jpmml.model.JAXBUtil").getSchema().newValidator().validate(source)
    # Its Python wrapper takes no list of items, so this calls Java itself.
    evaluator = make_evaluator(path, backend).javaEvaluator if baskets else None
    for basket in baskets:
        items = JClass("java.util.ArrayList")([str(item) for item in basket])
        found = evaluator.evaluate(JClass("java.util.HashMap")({"item": items}))
        yield {str(name): value for name, value in found.items() if name is not None}


if __name__ == "__main__":
    score = {"pypmml": with_pypmml, "jpmml": with_jpmml}[sys.argv[1]]
    print(json.dumps([list(score(*job)) for job in json.load(sys.stdin)], default=str))
