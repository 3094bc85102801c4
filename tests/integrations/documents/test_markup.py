import json

import pytest

from integrations.documents.converting import cleaned, convert
from integrations.documents.model import sections
from integrations.documents.rendering import for_chat
from integrations.sources.base import Document
from integrations.text.words import holds

MARKDOWN = {
    "note": ('!!! tip "Faster"\n\n    Use the cache.\n\nDone.', "> **Tip: Faster:** Use the cache.\n\nDone."),
    "note with code": (
        "!!! warning\n    Run:\n\n    ```sh\n    rm x\n    ```",
        "> **Warning:** Run:\n\n```sh\nrm x\n```",
    ),
    "note with no space": ('!!!info "Be clear"\n    Say who.\n\n!!!', "> **Info: Be clear:** Say who.\n\n!!!"),
    "folded note": ('???+ question "Why?"\n    Because.', "> **Why?** Because."),
    "tabs": (
        '=== "Linux"\n\n    ```sh\n    apt install x\n    ```\n\n=== "Windows"\n\n    Use winget.',
        "**Linux:**\n\n```sh\napt install x\n```\n\n**Windows:**\n\nUse winget.",
    ),
    "note in a list": ("1. Stop.\n\n    !!! note\n        Wait.\n\n2. Go.", "1. Stop.\n\n   > **Note:** Wait.\n2. Go."),
    "colons": (":::danger[Data loss]\nBack up.\n:::\nAfter.", "> **Danger: Data loss:** Back up.\n\nAfter."),
    "nested colons": ("::::note\nA\n\n:::tip\nB\n:::\n::::", "> **Note:** A\n\n> **Tip:** B"),
    "myst": ("```{warning}\nMind {ref}`the gap <gap>`.\n```", "> **Warning:** Mind the gap."),
    "alert": ("> [!CAUTION]\n> It is hot.", "> **Caution:** It is hot."),
    "hugo": ('{{< alert color="warning" >}}\nIt is *hot*.\n{{< /alert >}}', "> **Warning:** It is *hot*."),
    "hugo value": ('Use {{< param "version" >}}.', 'Use [Not included: param "version"].'),
    "variable": (
        "Use {{ site.v }}, `{{ a }}` or ${{ b }}.",
        "Use [Not included: {{ site.v }}], `{{ a }}` or ${{ b }}.",
    ),
    "raw variable": ("Type {% raw %}{{ name }}{% endraw %}.", "Type {{ name }}."),
    "mdbook include": ("{{#include ../a.md}}", "[Not included: {{#include ../a.md}}]"),
    "jekyll links": ('[A]({{ site.baseurl }}/a) and [B]({{ "/b" | relative_url }})', "A and B"),
    "wiki links": ("See [[Fees|the fees]]![[a.png]] and ![[Rates]].", "See the fees and [Not included: Rates]."),
    "gitbook": ('{% hint style="info" %}\nAsk first.\n{% endhint %}', "> **Info:** Ask first."),
    "aside": ("<aside>\n💡 Keys last **90** days.\n\n</aside>", "> 💡 Keys last **90** days."),
    "details": ("<details>\n<summary>Logs</summary>\nSee `x`.\n</details>", "**Logs:**\n\nSee `x`."),
    "component": (
        '<Card\n  title="Pro"\n  on={() => a > b}>\n    It has 5 seats.\n</Card>',
        "**Pro:**\n\nIt has 5 seats.",
    ),
    "inline component": ('Press <Button kind="x">Save</Button> <Icon />now.', "Press Save now."),
    "imports": ("import {\n  A,\n} from './a';\nimport B from 'b'\n\nText.", "Text."),
    "prose like an import": ("import the data first.\n\nexport const is a keyword.", None),
    "reference link": ("See [the site][s].\n\n[s]: https://a.example/x", "See [the site](https://a.example/x)."),
    "footnote": ("It is 25[^a].\n\nMore.\n\n[^a]: Not abroad.", "It is 25 [1].\n\n> **Note 1:** Not abroad.\n\nMore."),
    "attributes": ('[A](https://a.example){:target="_blank"} and {a, b}', "[A](https://a.example) and {a, b}"),
    "struck": ("It is ~~120~~ <del>130</del> 150.", "It is 150."),
    "raised": ("10<sup>6</sup>, 2<sup>k+1</sup>, 1<sup>st</sup>, CO<sub>2</sub>", "10⁶, 2^(k+1), 1st, CO₂"),
    "placeholder": ("Run ssh <host> as <USER>.", "Run ssh \\<host> as \\<USER>."),
    "placeholder line": ("<name>\n\nis yours.", "\\<name>\n\nis yours."),
    "tag named in prose": (
        "Add a <script> tag.\n\nEnd it with `</script>`.",
        "Add a \\<script> tag.\n\nEnd it with `</script>`.",
    ),
    "end of a component in code": ("<Box>\n\n```\n</Box>\n```\n\n</Box>", "```\n</Box>\n```"),
    "signs": ("snake_case, 2 * 3, ~5 s, [x], C:\\Temp, R&D, a < b", None),
    "dunder": ("Edit __init__.py", "Edit \\_\\_init\\_\\_.py"),
    "numbers": ("1. A\n1. B\n7. C", "1. A\n2. B\n7. C"),
    "wrapped": (f"{'word ' * 12}\nends.\nName: A", f"{'word ' * 12}ends.\nName: A"),
    "code": ("```md\n!!! tip\n<!-- x -->\n    {{< y >}}\n```", None),
    "fences in code": ("````\n```\nx\n```\n````", None),
    "rule is no front matter": ("---\nIt costs 5.\n---\nMore.", "## It costs 5.\n\nMore."),
}
RST = {
    "warning": (
        ".. code-block:: sh\n\n   rm x\n\n.. warning::\n\n   It is final.",
        "```sh\nrm x\n```\n\n> **Warning:** It is final.",
    ),
    "unknown": (".. my-box:: Limits\n   :odd: 1\n\n   Ten :thing:`seats`.", "**Limits:**\n\nTen `seats`."),
    "version": (".. versionadded:: 4.2 Has ``x``.", "> **Added in version 4.2:** Has `x`."),
    "roles": (":ref:`the guide <g>`, :meth:`~a.B.c`, 10\\ :sup:`6`", "the guide, `c`, 10⁶"),
    "link": ("See docs_.\n\n.. _docs: https://a.example", "See [docs](https://a.example)."),
    "footnote": ("It is 25 [#]_.\n\n.. [#] Not abroad.", "It is 25 [1].\n\n> **Note 1:** Not abroad."),
    "substitution": (".. |v| replace:: 3.2\n\nUse |v|, not |w|.", "Use 3.2, not [Not included: |w|]."),
    "letters": ("c. Third\nd. Fourth", "- c. Third\n- d. Fourth"),
    "broken table": ("+---+\n| 7 \n+--+", "```\n+---+\n| 7\n+--+\n```"),
    "files": (".. raw:: html\n   :file: /etc/hosts\n\n.. include:: /etc/hosts", "[Not included: /etc/hosts]"),
}
HTML = {
    "merged": (
        "<table><tr><th>Plan<th>Level<th>Hours<tr><td rowspan=2>Gold<td>High<td>1<tr><td>Low<td>6"
        "<tr><td>Free<td colspan=2>No</table>",
        "| Plan | Level | Hours |\n| --- | --- | --- |\n| Gold | High | 1 |\n| Gold | Low | 6 |\n| Free | No | No |",
    ),
    "two head rows": (
        "<table><caption>Fees</caption><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>EU<th>US"
        "<tr><td>Pro<td>5<td>6</table>",
        "Fees\n\n| Plan | Price EU | Price US |\n| --- | --- | --- |\n| Pro | 5 | 6 |",
    ),
    "named rows": (
        "<table><tr><th>Owner<td>Ops<tr><th>Budget<td>5|6</table>",
        "|  |  |\n| --- | --- |\n| Owner | Ops |\n| Budget | 5\\|6 |",
    ),
    "no head": (
        "<table><tr><td>Alpha<td>+1 555 0100<tr><td>Bravo<td>+1 555 0199</table>",
        "|  |  |\n| --- | --- |\n| Alpha | +1 555 0100 |\n| Bravo | +1 555 0199 |",
    ),
    "years as a head": (
        "<table><tr><td>Plan<td>2027<tr><td>Pro<td>90</table>",
        "| Plan | 2027 |\n| --- | --- |\n| Pro | 90 |",
    ),
    "terms": (
        "<dl><dt>ETA</dt><dt>Due</dt><dd>A time.</dd><dd>Or a date.</dl>",
        "**ETA:**\n\n**Due:** A time.\n\nOr a date.",
    ),
    "struck cell": (
        "<table><tr><th>A<th>B<th>C<tr><td>1<td style='text-decoration:line-through'>2<td><p>3<p>4</table>",
        "| A | B | C |\n| --- | --- | --- |\n| 1 |  | 3; 4 |",
    ),
    "layout": ("<table><tr><td><h2>News</h2><p>None.</table>", "## News\n\nNone."),
    "resumed": ("<ol start=4><li>D<li><s>E</s><li>F<li value=9>I</ol>", "4. D\n6. F\n9. I"),
    "classes": (
        "<style>.a{text-decoration:line-through}.b{display:none}.b.c{display:block}.d{vertical-align:super}"
        "@media print{p{display:none}}</style>"
        "<p><span class=a>1</span> 2<span class=d>3</span><p class=b>Hidden<p class='b c'>Shown",
        "2³\n\nShown",
    ),
    "hidden": ("<p hidden>A<p style='DISPLAY: None !important'>B<p style='font-size:0'>C<p>D", "D"),
    "typesetting": ("<div style='font-size:0'><p style='font-size:9px'>acme&#8209;lo&shy;gs</div>", "acme-logs"),
    "never closed": ("<p>One<p>Two<ul><li>a<li>b</ul></body></html><p>Three", "One\n\nTwo\n\n- a\n- b\n\nThree"),
    "looks like markup": ("<p># 1<p>2*3*4<p>1. x<p>&lt;!-- a --&gt;", "\\# 1\n\n2\\*3\\*4\n\n1\\. x\n\n\\<!-- a -->"),
    "emphasis in a word": ("<p><b>12</b><b>5</b> and 1<i>0</i>", "125 and 10"),
    "utility classes": (
        "<p><span class=line-through>1</span> 2 <span class=d-none>3</span><span class='hidden md:inline'>4</span>",
        "2 4",
    ),
    "boxes": ("<p><span style='display:block'>12</span>5<p class=flex><span>1</span><span>0</span>", "12 5\n\n1 0"),
    "formulas": (
        "<p><math><semantics><msup><mn>10</mn><mn>6</mn></msup><annotation>10^6</annotation></semantics></math>"
        "<span class=katex-html>106</span>, <math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>,"
        " <math><msqrt><mn>9</mn></msqrt></math>",
        "10⁶, 1(1/2), [Not included: a formula]",
    ),
    "main": ("<div>Sign in</div><main><h1>Fees<a class=headerlink>¶</a></h1>5</main>", "# Fees\n\n5"),
}
CASES = {
    f"{name}.{kind}": case
    for kind, cases in {"md": MARKDOWN, "rst": RST, "html": HTML}.items()
    for name, case in cases.items()
}


@pytest.mark.parametrize("name", CASES)
def test_markup_reads_as_its_page_does(read, name):
    written, meant = CASES[name]

    assert read(name, written) == (meant or written)


def test_braces_are_a_gap_only_where_a_build_would_fill_them(read):
    assert read("a.mdx", "Install {props.version}.") == "Install [Not included: {props.version}]."
    assert read("a.md", "Get /users/{id}.") == "Get /users/{id}."
    assert read("a.md", "Mails say {{name}}.", is_file=False) == "Mails say {{name}}."


@pytest.mark.parametrize("name", CASES)
def test_the_model_keeps_all_that_was_converted(read, name):
    markdown = read(name, CASES[name][0])
    blocks = [block.text for section in sections(markdown) for block in section.blocks]

    assert "\n\n".join(blocks) == "\n\n".join(part for part in markdown.split("\n\n") if not part.startswith("#"))


def test_plain_text_means_only_itself(read):
    assert for_chat(read("a.txt", "Use <b> and 2*3*4.\nOn two lines.")) == "Use \\<b> and 2\\*3\\*4.\nOn two lines."


def test_a_long_log_above_a_rule_is_no_heading(read):
    assert [each.heading for each in sections(read("a.txt", "a line of a log\n" * 100 + "-----\n\nEnd."))] == [""]


def test_a_notebook_gives_its_text_code_and_results(read):
    table = "<table><thead><tr><th></th><th>ms</th></tr></thead><tr><th>p99</th><td>41</td></tr></table>"
    outputs = [
        {"output_type": "execute_result", "data": {"text/html": [table], "text/plain": "ms 41"}},
        {"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": "<Figure size 640x480>"}},
        {"output_type": "stream", "name": "stdout", "text": ["\x1b[1m12\x1b[0m rows\n"]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Latency\n", "Daily."]},
        {"cell_type": "code", "source": "setup()", "metadata": {"tags": ["remove-cell"]}},
        {"cell_type": "code", "source": "show()", "outputs": outputs},
    ]

    assert read("a.ipynb", json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}})) == (
        "# Latency\n\nDaily.\n\n```python\nshow()\n```\n\n|  | ms |\n| --- | --- |\n| p99 | 41 |"
        "\n\n```output\n12 rows\n```"
    )


def test_a_sources_own_markdown_goes_the_same_way():
    written = "<!-- 5 -->\n\nIt takes ~~9~~ 10<sup>6</sup> rows. See [b](b)."

    document = cleaned(Document("key", "7", "Limits", written, "https://a.example/docs/a"))

    assert document.markdown == "It takes 10⁶ rows. See [b](https://a.example/docs/b)."
    assert (document.key, document.version, document.title) == ("key", "7", "Limits")


@pytest.mark.parametrize(("text", "misread"), [("10⁶ rows", "106 rows"), ("1½ days", "11 2 days")])
def test_a_raised_figure_never_matches_plain_digits(text, misread):
    assert holds(text, text)
    assert not holds(text, misread)


def test_a_wide_table_is_shown_as_pairs():
    table = "| Plan | Level | Reply | Fix |\n|---|---|---|---|\n| Gold | Low |  | 5 \\| 6 days |"

    assert for_chat(table) == "- Plan: Gold; Level: Low; Fix: 5 | 6 days"
    assert for_chat("|  |  |\n|---|---|\n| Alpha | 5 |") == "- Alpha: 5"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Größe ½, £25 or €2 – it’s 5 µg", each) for each in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("Malmö", "cp1252"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.rst"])
def test_windows_files_are_read(read, name, text, encoding):
    assert read(name, f"{text}\r\n".encode(encoding)) == text


@pytest.mark.parametrize(
    ("declared", "text", "encoding"),
    [("windows-1251", "Столовая", "cp1251"), ("iso-8859-1", "it’s €5", "cp1252"), ("windows-1252", "€5", "utf-8")],
)
def test_a_declared_charset_is_read_as_a_browser_would(read, declared, text, encoding):
    assert read("a.html", f'<meta charset="{declared}"><p>{text}'.encode(encoding)) == text
    assert read("a.txt", text.encode(encoding), charset=declared) == text


def test_a_first_heading_is_the_title_but_does_not_head_its_equals():
    document = convert(b"# Staff\n\n25 days.\n\n## Extra\n\n2 days.\n\n# Contractors\n\nNone.", "leave.md")

    assert document.title == "Staff"
    assert [each.heading for each in sections(document.markdown, "Staff")] == ["Staff", "Staff > Extra", "Contractors"]


@pytest.mark.parametrize(
    ("name", "text", "outdated"),
    [
        ("a.md", "---\ndraft: true\n---\nText.", True),
        ("a.md", '+++\nstatus = "Deprecated"\n+++\nText.', True),
        ("a.md", "---\ntitle: A: b\narchived: true\n---\nText.", True),
        ("a.md", "# Laptops\n\n> **Deprecated:** see the new page.", True),
        ("a.md", "# Laptops\n\n!!! warning\n    This page is no longer maintained.", True),
        ("a.md", "# Laptops\n\nOwner: IT\nStatus: Draft\n\nText.", True),
        ("a.md", "# [Archived] Laptops\n\nText.", True),
        ("a.rst", "Laptops\n=======\n\n.. deprecated:: 2.0\n\nText.", True),
        ("a.md", "---\ntags: [it, archived]\n---\nText.", True),
        ("a.md", "---\ntags: [it, draft-beer]\n---\nText.", False),
        ("a.md", "# Laptops\n\n> Veraltet: siehe die neue Seite.", True),
        ("a.md", "# Laptops\n\nEntwurf und Bau dauern 3 Tage.", False),
        ("archive/2019/a.md", "Text.", True),
        ("laptops-OLD.md", "Text.", True),
        ("Laptops (draft).txt", "Text.", True),
        ("a.md", "---\ndraft: false\n---\nText.", False),
        ("Log archive.md", "# Log archive\n\nLogs are archived after 30 days.", False),
        ("drafts.md", "# Deprecated options\n\nDraft replies wait for review.", False),
        ("a.md", "# API\n\nIt lists users.\n\n## v1\n\nDeprecated: use v2.", False),
    ],
)
def test_a_page_is_outdated_only_if_it_says_so_of_itself(name, text, outdated):
    assert convert(text.encode(), name).outdated is outdated
