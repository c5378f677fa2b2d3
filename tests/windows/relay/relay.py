"""The Linux half of relay.c. It plays cl.exe with clang, cicc.exe with Linux's cicc, and vswhere.exe.

Each call adds a line to $RELAY_LOG: a JSON list of the tool's name and its words. While a file
cicc.crashes or cl-c.crashes beside the log has a byte left, each such run takes one and crashes.
"""
import json
import os
import re
import shutil
import subprocess
import sys


def to_linux(word):
    """Paths on Wine's drives and relative ones, also behind an option."""
    drives = {"z": "", "c": os.environ["WINEPREFIX"] + "/drive_c"}
    if word.startswith(("-D", "/D")):
        return re.sub(r'(?<=")([CZ]):(?=/)', lambda match: drives[match[1].lower()], word)
    return re.sub(r"(?i)([cz]):(?=[\\/])", lambda match: drives[match[1].lower()], word, count=1).replace("\\", "/")


def split(line):
    """By the rules of Microsoft's C runtime."""
    words, word, quoted = [], None, False
    for slashes, sign in re.findall(r"(\\*)(.|$)", line, re.S):
        if sign == '"':
            word = (word or "") + slashes[: len(slashes) // 2] + '"' * (len(slashes) % 2)
            quoted ^= len(slashes) % 2 == 0
        elif sign and (quoted or not sign.isspace()):
            word = (word or "") + slashes + sign
        elif word is not None or slashes:
            words.append((word or "") + slashes)
            word = None
    return words


def open_files(words):
    for word in words:
        if not word.startswith("@"):
            yield word
            continue
        with open(to_linux(word[1:]), "rb") as file:
            raw = file.read()
        marks = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"\xef\xbb": "utf-8-sig"}
        yield from open_files(split(raw.decode(marks.get(raw[:2], "cp1252"))))


def beside_log(name):
    return os.path.join(os.path.dirname(os.environ["RELAY_LOG"]), name)


def run(command):
    # The words of these two are in the command already, and clang would read them again.
    environment = {name: value for name, value in os.environ.items() if name not in ("CL", "_CL_")}
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment)
    return done.returncode, done.stdout, done.stderr


def msvc_markers(text):
    """MSVC's line markers have whole paths with backslashes, and no flags."""

    def marker(match):
        path = match[2]
        if path.startswith(b"/"):
            path = b"Z:" + path.replace(b"/", b"\\\\")
        return b'#line %d "%s"' % (max(int(match[1]), 1), path)

    return re.sub(rb'(?m)^#(?:line)? (\d+) "(.*)"[ \d]*$', marker, text)


def msvc_messages(text):
    text = re.sub(rb"\((\d+),\d+\): ", rb"(\1): ", text)
    text = re.sub(rb"fatal error: '(.*)' file not found",
                  rb"fatal error C1083: Cannot open include file: '\1': No such file or directory", text)
    return re.sub(rb"\): error: (.*)\n(# *error)", rb"): fatal error C1189: #error:  \1\n\2", text)


def preprocess_for_cicc(words, sources):
    """Linux's cicc cannot read Microsoft's dialect, so gcc preprocesses the device's side."""
    command = ["gcc", "-E", "-x", "c++", "-w"]
    for before, word in zip([""] + words, words):
        if before in ("-D", "-U", "-I", "-FI"):
            command += [before.replace("-FI", "-include"), word]
        elif re.match(r"[-/][DUI].", word) and word not in sources:
            command.append("-" + word[1:])
    status, out, err = run(command + sources)
    # Only that flag keeps cicc from refusing gcc's own headers.
    out = re.sub(rb'(?m)^# (\d+) "/(usr/(?:include|lib)/.*)"( [12])? 3( 4)?$', rb'#  \1 "/\2"\3 3\4', out)
    err = re.sub(rb"(?m)^(.*?):(\d+):(\d+): fatal error: (.*): No such file.*",
                 rb"\1(\2,\3): fatal error: '\4' file not found", err)
    return status, out, err


def link(program):
    """There are no libraries to link with. The result is linked.exe from beside the log, or empty."""
    ready = beside_log("linked.exe")
    shutil.copy(ready if os.path.exists(ready) else os.devnull, program if "." in program else program + ".exe")
    return 0, b"", b""


def cl(words, headers):
    sources = [word for word in words if re.search(r"\.(cu|cpp|cc|c|ii|stub)$", word) and os.path.isfile(word)]
    preprocesses = "-E" in words
    program = next((word[3:] for word in words if word.startswith("-Fe")), None)
    if program:
        return link(program)
    for_device = preprocesses and any(word.startswith("-D__CUDA_ARCH__=") for word in words)
    if for_device and "RELAY_MSVC" not in os.environ:
        status, out, err = preprocess_for_cicc(words, sources)
    else:
        version = os.environ.get("RELAY_MSVC", "19.39.33523")
        command = ["clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "-U__clang__", "-w",
                   "-fms-compatibility-version=" + version, "-Wno-invalid-token-paste", "-imsvc", headers]
        command.append("-D_MSVC_TRADITIONAL=%d" % ("/Zc:preprocessor" not in words))
        status, out, err = run(command + [word for word in words if word not in sources] + ["--"] + sources)
    names = "".join(os.path.basename(source) + "\n" for source in sources).encode()
    said = names + msvc_messages(err)
    # cl prints on stdout, unless preprocessed text goes there.
    out, err = (msvc_markers(out), said) if preprocesses else (said + out, b"")
    return 2 if status else 0, out.replace(b"\n", b"\r\n"), err.replace(b"\n", b"\r\n")


def cicc(words):
    command = [os.environ["RELAY_CICC"], "--c++17", "--gnu_version=120200"]
    for before, word in zip([""] + words, words):
        if "--compiler_bindir" not in (before, word) and not re.match("--(ms_|msvc|microsoft|unsigned_wchar)", word):
            command.append(word)
    return run(command)


def vswhere():
    return 0, "".join(line + "\r\n" for line in os.environ.get("RELAY_STUDIOS", "").splitlines()).encode(), b""


def takes_a_crash(tool):
    path = beside_log(tool + ".crashes")
    if not os.path.exists(path) or not os.path.getsize(path):
        return False
    os.truncate(path, os.path.getsize(path) - 1)
    return True


def main(program, folder, out_path, err_path, before, after, *arguments):
    os.chdir(to_linux(folder))
    tool = os.path.basename(to_linux(program)).lower().removesuffix(".exe")
    words = list(open_files([*split(before), *arguments, *split(after)] if tool == "cl" else arguments))
    with open(os.environ["RELAY_LOG"], "a", encoding="utf-8") as log:
        log.write(json.dumps([tool, *words]) + "\n")
    if takes_a_crash(tool + ("-c" if "-c" in words else "")):
        return 139
    words = [to_linux(word) for word in words]
    headers = os.path.normpath(os.path.join(to_linux(program), "../../../../include"))
    tools = {"cl": lambda: cl(words, headers), "cicc": lambda: cicc(words), "vswhere": vswhere}
    status, out, err = tools[tool]()
    for path, content in ((out_path, out), (err_path, err)):
        with open(to_linux(path), "wb") as file:
            file.write(content)
    return status


sys.exit(main(*sys.argv[1:]))
