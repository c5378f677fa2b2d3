"""Python loads this under `nvcc-safe run`. It acts only where the program would otherwise stop.

Python 2 loads it too, so it keeps to the syntax that both versions have.
"""
import os
import sys

SUCCESSORS = {
    "numpy.alltrue": "numpy.all",
    "numpy.asscalar": "numpy.ndarray.item",
    "numpy.complex": "complex",
    "numpy.complex_": "numpy.complex128",
    "numpy.cumproduct": "numpy.cumprod",
    "numpy.float": "float",
    "numpy.float_": "numpy.float64",
    "numpy.Inf": "numpy.inf",
    "numpy.infty": "numpy.inf",
    "numpy.int": "int",
    "numpy.NaN": "numpy.nan",
    "numpy.object": "object",
    "numpy.product": "numpy.prod",
    "numpy.round_": "numpy.round",
    "numpy.sometrue": "numpy.any",
    "numpy.str": "str",
    "torch._six": "collections.abc for container_abcs, str for string_classes, and math.inf for inf",
    "torch._thnn": "torch.nn.functional",
    "torch._utils._accumulate": "itertools.accumulate",
    "torch.btrifact": "torch.linalg.lu_factor",
    "torch.gels": "torch.linalg.lstsq, which takes its two arguments in the other order",
    "torch.gesv": "torch.linalg.solve, which takes its two arguments in the other order",
    "torch.ifft": "torch.fft.ifftn, which takes complex tensors",
    "torch.irfft": "torch.fft.irfftn, which takes complex tensors",
    "torch.legacy": "torch.nn",
    "torch.potrf": "torch.linalg.cholesky, with upper=True",
    "torch.potrs": "torch.cholesky_solve, with upper=True",
    "torch.rfft": "torch.fft.rfftn, which gives complex tensors",
}


def say(text):
    if not os.environ.get("NVCC_SAFE_RUN_QUIET"):
        sys.stderr.write("nvcc-safe: %s [python-imports]\n" % text)


def missing_name(error):
    import re

    for pattern, form in (
        (r"No module named '([\w.]+)'", r"\1"),
        (r"module '([\w.]+)' has no attribute '(\w+)'", r"\1.\2"),
        (r"cannot import name '(\w+)' from '([\w.]+)'", r"\2.\1"),
        (r"`np\.(\w+)` was removed", r"numpy.\1"),
    ):
        found = re.match(pattern, str(error))
        if found:
            return found.expand(form)
    return None


def explain_removed_names():
    report = sys.excepthook

    def report_and_explain(kind, error, traceback):
        report(kind, error, traceback)
        name = missing_name(error) if issubclass(kind, (AttributeError, ImportError)) else None
        if name in SUCCESSORS:
            say("%s was removed; use %s" % (name, SUCCESSORS[name]))

    sys.excepthook = report_and_explain


class LoadedExtensions:
    """The last finder: it knows the modules that PyTorch's `load` has opened.

    pybind11 2 put them in sys.modules, and pybind11 3 does not.
    """

    def __init__(self):
        from importlib.machinery import ExtensionFileLoader

        self.modules = {}
        execute = ExtensionFileLoader.exec_module

        def execute_and_remember(loader, module):
            execute(loader, module)
            if "torch.utils.cpp_extension" in sys.modules and loader.name not in sys.modules:
                self.modules[loader.name] = module

        ExtensionFileLoader.exec_module = execute_and_remember

    def find_spec(self, name, path=None, target=None):
        from importlib.machinery import ModuleSpec

        module = self.modules.get(name)
        return module and ModuleSpec(name, self, origin=module.__file__)

    def create_module(self, spec):
        say("imported %s from the library that `load` opened, as pybind11 2 allowed" % spec.name)
        return self.modules[spec.name]

    def exec_module(self, module):
        pass


def make_way():
    """Leaves sys.path as it would be without us, and loads the sitecustomize that this one hid."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        if "sitecustomize" not in str(error):
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


try:
    make_way()
finally:
    if sys.version_info >= (3, 6):
        explain_removed_names()
        sys.meta_path.append(LoadedExtensions())
