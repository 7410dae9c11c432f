"""Real libraries, each built from its header and pkg-config alone."""

import pytest
from running import bindwright, python, report, share_bound

pytestmark = pytest.mark.system

TINYXML2 = """
    document = bound.XMLDocument()
    assert document.Parse("<shop><item price='3'>tea</item></shop>") == bound.XML_SUCCESS
    item = document.RootElement().FirstChildElement("item")
    assert (item.GetText(), item.IntAttribute("price")) == ("tea", 3)
    item.SetAttribute("price", 4.5)
    document.RootElement().InsertNewChildElement("item").SetText("jam")
    printer = bound.XMLPrinter(compact=True)
    document.Print(printer)
    assert printer.CStr() == '<shop><item price="4.5">tea</item><item>jam</item></shop>'
    del document
    assert item.NextSiblingElement().GetText() == "jam"
"""
PUGIXML = """
    document = bound.xml_document()
    assert document.load_string("<shop><item price='3'>tea</item><item price='5'>jam</item></shop>")
    assert [found.node().child_value() for found in document.select_nodes("//item[@price > 4]")] == ["jam"]
    shop = document.child("shop")
    shop.append_child("item").append_attribute("price").set_value(7)
    assert [item.attribute("price").as_int() for item in list(shop)] == [3, 5, 7]
    del document
    assert shop.last_child().print(flags=bound.format_raw) == '<item price="7"/>'
"""
BOX2D = """
    class Listener(bound.b2ContactListener):
        touches = 0
        def BeginContact(self, contact):
            self.touches += contact.GetFixtureA().GetBody() is not None
    world, listener = bound.b2World(bound.b2Vec2(0, -10)), Listener()
    world.SetContactListener(listener)
    def body(kind, height, half_width):
        definition, shape = bound.b2BodyDef(), bound.b2PolygonShape()
        definition.type = kind
        definition.position.Set(0, height)
        shape.SetAsBox(half_width, 1)
        made = world.CreateBody(definition)
        made.CreateFixture(shape, 1.0)
        return made
    body(bound.b2_staticBody, -1, 50)
    box = body(bound.b2_dynamicBody, 4, 1)
    for _ in range(120):
        world.Step(1 / 60, 6, 2)
    del world
    assert listener.touches == 1 and abs(box.GetPosition().y - 1) < 0.05
"""
JSONCPP = """
    root = bound.Value()
    assert bound.Reader().parse('{"items": [1, 2], "name": "tea"}', root)
    assert root["name"].asString() == "tea" and [item.asInt() for item in root["items"]] == [1, 2]
    root["price"] = 2.5
    root.removeMember("items")
    assert bound.FastWriter().write(root) == '{"name":"tea","price":2.5}\\n'
    import pytest
    with pytest.raises(bound.LogicError):
        root.asInt()
"""
# What takes a library to 95%: names for overloads that would be the same in Python.
RULES = {
    "pugixml": """
        { match = "pugi::*::operator->", name = "arrow" },
        { match = ["pugi::*::set*(long long)", "pugi::*::set*(unsigned long long)"], name = "set_wide" },
    """,
    "jsoncpp": """
        { match = "Json::*::operator->", name = "arrow" },
        { match = "Json::Value::{own}(const char *, const char *, ...)", exclude = "**::Value", name = "{own}_range" },
        { match = "Json::Value::{name}(...Json::Value &&)", exclude = "**::Value", name = "{name}_moved" },
        { match = "Json::*::write", params."(std::basic_ostream...)".direction = "out" },
    """,
}
LIBRARIES = {
    "tinyxml2": ("/usr/include/tinyxml2.h", TINYXML2),
    "pugixml": ("/usr/include/pugixml.hpp", PUGIXML),
    "box2d": ("/usr/include/box2d/box2d.h", BOX2D),
    "jsoncpp": ("/usr/include/jsoncpp/json/json.h", JSONCPP),
}


@pytest.mark.parametrize("name", LIBRARIES)
def test_library(name, tmp_path):
    header, work = LIBRARIES[name]
    bindwright("build", header, "--pkg-config", name, "--module", "bound", "--out", tmp_path)
    python(f"\n    import bound{work}", tmp_path)
    assert share_bound(report(tmp_path, "bound")) >= 0.90
    (tmp_path / "bindwright.toml").write_text(
        f'module = "ruled"\nheaders = ["{header}"]\nlibrary.pkg_config = "{name}"\nrule = [{RULES.get(name, "")}]'
    )
    bindwright("generate", tmp_path, "--out", tmp_path)
    assert share_bound(report(tmp_path, "ruled")) >= 0.95
    if name == "tinyxml2":
        python(
            "import sys, mypy.stubtest; sys.exit(mypy.stubtest.main())",
            tmp_path,
            arguments=["bound"],
            env={"MYPYPATH": str(tmp_path)},
        )


def test_eigen_goes_through_numpy(tmp_path):
    (tmp_path / "algebra.h").write_text("""
        #include <Eigen/Core>
        inline Eigen::Matrix2d square(const Eigen::Matrix2d& m) { return m * m; }
        inline void twice(Eigen::Ref<Eigen::VectorXd> v) { v *= 2; }
        struct Body { Eigen::Vector3d at{1, 2, 3}; };
    """)
    bindwright("build", tmp_path / "algebra.h", "--pkg-config", "eigen3", "--out", tmp_path)
    code = """
        import algebra, numpy
        vector, body = numpy.ones(2), algebra.Body()
        algebra.twice(vector)
        body.at[0] = 5
        assert algebra.square([[1, 2], [3, 4]]).tolist() == [[7, 10], [15, 22]]
        assert list(vector) == [2, 2] and body.at[0] == 5
    """
    python(code, tmp_path)
