import matplotlib
import pytest


@pytest.fixture
def pyplot():
    matplotlib.use("agg")
    from matplotlib import pyplot

    with matplotlib.rc_context():
        yield pyplot
    pyplot.close("all")
