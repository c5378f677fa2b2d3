# shellcheck shell=bash
# What Python sees under `run`.

need_python_libraries() {
    need_environment pytorch-2.10 pytorch-cpu=2.10 pip setuptools wheel numpy
    PYTHON=$ENVIRONMENT/bin/python
}

# Like a module of pybind11 3, this one is made in two phases, so nothing enters it in sys.modules.
test_an_extension_that_load_built_is_imported_by_name() {
    need ninja
    need_python_libraries
    cat >plugin.cpp <<'END'
#include <Python.h>
static int runs;
static int fill(PyObject *module) { return PyModule_AddIntConstant(module, "runs", ++runs); }
static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)fill}, {0, nullptr}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "plugin", nullptr, 0, nullptr, slots};
PyMODINIT_FUNC PyInit_plugin() { return PyModuleDef_Init(&definition); }
END
    cat >use.py <<'END'
from torch.utils.cpp_extension import load
load("plugin", ["plugin.cpp"], build_directory="built")
import plugin
print("runs", plugin.runs)
END
    mkdir built
    ok nvcc-safe run -- "$PYTHON" use.py
    expect_out '^runs 1$'
    expect_err 'imported plugin .*\[python-imports\]'
    NVCC_SAFE_SKIP=python-imports refused nvcc-safe run -- "$PYTHON" use.py
    expect_err "No module named 'plugin'"

    echo 'runs = "of its own"' >plugin.py
    ok nvcc-safe run -- "$PYTHON" use.py
    expect_out '^runs of its own$'
    expect_no_err python-imports
}

test_every_removed_name_is_gone_and_its_successor_is_there() {
    need_python_libraries
    cat >check.py <<'END'
import builtins, collections.abc, itertools, numpy, pkgutil, runpy, sys, torch, warnings
warnings.simplefilter("ignore")
sys.modules.setdefault("sitecustomize", sys)
hook = runpy.run_path(sys.argv[1])
for old, new in hook["SUCCESSORS"].items():
    owner, name = old.rsplit(".", 1)
    for statement in f"import {owner}; {old}", f"from {owner} import {name}":
        try:
            exec(statement)
            sys.exit(f"{old} exists")
        except (AttributeError, ImportError) as error:
            assert hook["missing_name"](error) == old, error
    eval(new.replace(",", " ").split()[0])
print(len(hook["SUCCESSORS"]), "names")
END
    ok "$PYTHON" check.py "$ROOT/share/packs/pytorch-build/python/sitecustomize.py"
    expect_out '^[1-9][0-9]+ names$'
}

test_python_keeps_its_path_and_its_own_sitecustomize() {
    need python3
    python3 -m venv --without-pip environment
    local python=environment/bin/python show='import sys, sitecustomize; print(sys.path, sitecustomize.__file__)'
    echo >"$("$python" -c 'import site; print(site.getsitepackages()[0])')/sitecustomize.py"
    PYTHONPATH='' ok nvcc-safe run -- "$python" -c "$show"
    expect_equal "$(cat "$WORK/out")" "$("$python" -c "$show")"
}

test_a_colon_in_our_folder_adds_nothing_to_python_s_path() {
    need python3
    mkdir -p a:b/bin
    cp "$BUILD/bin/nvcc-safe" a:b/bin
    ln -s "$BUILD/lib" "$BUILD/share" a:b
    local show='import sys; print(sys.path)'
    PYTHONPATH='' ok a:b/bin/nvcc-safe run -- python3 -c "$show"
    expect_equal "$(cat "$WORK/out")" "$(PYTHONPATH='' python3 -c "$show")"
    refused a:b/bin/nvcc-safe run -- python3 -c 'raise ImportError("No module named \x27torch._six\x27")'
    expect_err 'torch._six was removed'
}
