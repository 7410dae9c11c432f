"""A build that succeeds imports, and is one program with its libraries."""

import os

import pytest
from projects import library, value, write
from running import bindwright, python

LOW = "int low() { return 2; }"
TOP = "int low(); int value() { return low() + 1; }"
COMPILERS = ["c++", pytest.param("clang++", marks=pytest.mark.system)]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_headers_variables_are_the_librarys(tmp_path, compiler):
    header = """
        struct Registry { int level = 0; static Registry& instance() { static Registry one; return one; } };
        inline int verbosity = 0;
        inline int& depth() { thread_local int n = 0; return n; }
        inline void deepen() { ++depth(); }
        int value();
    """
    write(tmp_path, {"m.h": header})
    source = '#include "m.h"\nint value() { return Registry::instance().level + verbosity + depth(); }'
    library(tmp_path, "libm1.so", source, compiler=compiler)
    bindwright("build", "m.h", "-L.", "-lm1", cwd=tmp_path)
    check = "import m; m.Registry.instance().level = 500; m.verbosity = 30; m.deepen(); assert m.value() == 531"
    python(check, tmp_path / "build")
    python(f"import ctypes; ctypes.CDLL({str(tmp_path / 'libm1.so')!r}); {check}", tmp_path / "build")


@pytest.mark.system
def test_an_abstract_class_that_clang_built_can_be_derived_from(tmp_path):
    write(tmp_path, {"m.h": "struct Base { Base(int); virtual ~Base(); virtual int on() = 0; int id; };"})
    source = '#include "m.h"\nBase::Base(int id) : id(id) {}\nBase::~Base() {}'
    library(tmp_path, "libbase.so", source, compiler="clang++")
    bindwright("build", "m.h", "-L.", "-lbase", cwd=tmp_path)
    assert value(tmp_path, "type('Mine', (m.Base,), {'on': lambda self: 0})(4).id") == "4"


def test_what_a_library_needs_is_found_or_named(tmp_path):
    write(tmp_path, {"m.h": "int value();"})
    build = ("build", "m.h", "-Llib", "-ltop")
    library(tmp_path, "lib/libtop.so", TOP)
    assert "libtop.so needs _Z3lowv" in bindwright(*build, cwd=tmp_path, status=1)
    library(tmp_path, "other/liblow.so", LOW)
    library(tmp_path, "lib/libtop.so", TOP, "-Lother", "-llow")
    assert "needs liblow.so" in bindwright(*build, cwd=tmp_path, status=1)
    bindwright(*build, "-Lother", cwd=tmp_path)
    assert value(tmp_path) == "3"


def test_a_function_whose_callee_is_in_no_library_is_dropped(tmp_path):
    header = """
        int nowhere();
        template <class T> __attribute__((noinline)) T deep() { return nowhere(); }
        struct Holder { Holder() { int (*call)() = deep<int>; n = call(); } int n; };
        inline int broken() { return Holder().n; }
        inline int value() { return 1; }
    """
    write(tmp_path, {"m.h": header})
    assert "Dropping" in bindwright("build", "m.h", cwd=tmp_path)
    assert value(tmp_path, "m.value(), hasattr(m, 'broken')") == "1 False"


def test_a_damaged_library_is_named(tmp_path):
    write(tmp_path, {"m.h": "int low();"})
    library(tmp_path, "liblow.so", LOW)
    os.truncate(tmp_path / "liblow.so", 5000)
    assert "liblow.so: this library is damaged" in bindwright("build", "m.h", "-L.", "-llow", cwd=tmp_path, status=1)


def test_a_dependency_that_is_too_old_is_named(tmp_path):
    write(tmp_path, {"m.h": "int value();", "new": "NEW { global: *; };", "old": "OLD { global: *; };"})
    library(tmp_path, "liblow.so", LOW, "-Wl,--version-script=new")
    library(tmp_path, "libtop.so", TOP, "-L.", "-llow")
    library(tmp_path, "liblow.so", LOW, "-Wl,--version-script=old")
    assert "version `NEW' not found" in bindwright("build", "m.h", "-L.", "-ltop", cwd=tmp_path, status=1)


@pytest.mark.system
def test_archives_from_pkg_config_with_gold(tmp_path):
    prefix = tmp_path / "josé"
    description = (
        f"Name: t\nDescription: d\nVersion: 1\nCflags: -I{prefix}\nLibs: -L{prefix} -ltop\nLibs.private: -llow"
    )
    write(tmp_path, {"josé/m.h": "int value();", "top.pc": description + "\n"})
    library(prefix, "liblow.a", LOW)
    library(prefix, "libtop.a", TOP)
    env = {"PKG_CONFIG_PATH": str(tmp_path), "LDFLAGS": "-fuse-ld=gold"}
    bindwright("build", "m.h", "--pkg-config", "top", cwd=tmp_path, env=env)
    assert value(tmp_path) == "3"


def test_a_wheel_whose_folder_is_unlike_its_name(tmp_path):
    """As with cv2, PIL and numpy.libs. The module has to find the library after the wheel has moved."""
    preset = """
        module = "m"
        headers = ["top.h"]
        library = { pypi = "vendor-sdk==1.0", include_dirs = ["acme"], lib_dirs = ["acme"], link = ["top"] }
    """
    files = {
        "bindwright.toml": preset,
        "site/acme/top.h": "int value();",
        "site/vendor_sdk-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: vendor-sdk\nVersion: 1.0\n",
        "site/vendor_sdk-1.0.dist-info/RECORD": "acme/top.h,,\nacme/libtop.so,,\n",
    }
    write(tmp_path, files)
    library(tmp_path, "site/acme/libtop.so", "int value() { return 3; }", "-Wl,-soname,libtop.so")
    bindwright("build", ".", cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")})
    (tmp_path / "site").rename(tmp_path / "elsewhere")
    python("import m; assert m.value() == 3", tmp_path / "build", tmp_path / "elsewhere")
