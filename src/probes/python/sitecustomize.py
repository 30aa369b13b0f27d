"""Starts the probe in each Python process under `culprit run`, then steps out of the way.

Python 2 must be able to parse this file.
"""
import os
import sys

folder = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
sys.path_importer_cache.pop(folder, None)

# The command had replaced PYTHONPATH, and the native probe lent it this entry.
first, _, others = os.environ.get("PYTHONPATH", "").partition(":")
if first.endswith("/.") and os.path.abspath(first) == folder:
    del os.environ["PYTHONPATH"]
    if others:
        os.environ["PYTHONPATH"] = others

try:
    if sys.hexversion < 0x03000000:
        os.remove(os.path.join(folder, "sitecustomize.pyc"))
    elif sys.hexversion >= 0x03070000 and os.environ.get("CULPRIT_RECORDING"):
        hooks = type(sys)("culprit_hooks")
        with open(os.path.join(folder, "culprit_hooks.py"), "rb") as source:
            exec(compile(source.read(), "<culprit_hooks>", "exec"), vars(hooks))
        sys.modules["culprit_hooks"] = hooks
        hooks.install(folder)
except Exception:
    pass  # The user's program matters more than its recording.

# The module that this one hid takes its place. If there is none, `site` expects the ImportError.
this_module = sys.modules.pop("sitecustomize")
__import__("sitecustomize")
