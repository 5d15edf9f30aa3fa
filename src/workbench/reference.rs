//! The reference to the library, made from its declarations and their `///` comments.

use crate::lang::rewrites::is_edit;
use crate::lang::{Column, Constructor, Program, Relation, Role};

struct Section<'a> {
    title: &'static str,
    introduction: &'static str,
    /// Each declaration, and its comment.
    entries: Vec<(String, &'a str)>,
}

fn sections(program: &Program) -> [Section<'_>; 7] {
    let relations = |belongs: fn(&Relation) -> bool| {
        let listed = program.relations.iter().filter(|relation| {
            belongs(relation) && !relation.is_private && relation.role == Role::Written
        });
        listed.map(|relation| (relation.signature(), relation.doc.as_str())).collect()
    };
    let types = program.types.iter().filter(|it| !it.doc.is_empty());
    let types = types.map(|it| (format!("{}{}", it.name, it.definition), it.doc.as_str()));
    let functors = program.functors.iter().zip(&program.signatures);
    let functors = functors.filter(|(_, it)| !it.doc.is_empty()).map(|(name, it)| {
        (
            format!("@{name}({}): {}", Column::list(&it.parameters), it.result.type_name),
            it.doc.as_str(),
        )
    });
    let constructors = program.constructors.iter().filter(|it| !it.signature.doc.is_empty());
    let constructors = constructors.map(|Constructor { tag, signature, repeats }| {
        let (fields, more) =
            (Column::list(&signature.parameters), if *repeats { " .." } else { "" });
        (format!("${tag}({fields}{more}): {}", signature.result.type_name), signature.doc.as_str())
    });
    [
        Section {
            title: "Results",
            introduction: "What `loopdl analyze` computes.",
            entries: relations(|it| it.is_output),
        },
        Section {
            title: "Facts",
            introduction: "What the extractor says about a module.",
            entries: relations(|it| it.is_input && !it.is_output),
        },
        Section {
            title: "Building blocks",
            introduction: "Derived relations for other rules to use.",
            entries: relations(|it| {
                !it.is_input && !it.is_output && !it.doc.is_empty() && !is_edit(it)
            }),
        },
        Section {
            title: "Edits",
            introduction: "What a rewrite derives, for `loopdl apply` to carry out.",
            entries: relations(|it| is_edit(it) && !it.doc.is_empty()),
        },
        Section {
            title: "Constructors",
            introduction: "Terms for the values, blocks and places of edits.",
            entries: constructors.collect(),
        },
        Section { title: "Types", introduction: "What columns hold.", entries: types.collect() },
        Section {
            title: "Functors",
            introduction: "The algebra of expressions. A functor that fails drops the row.",
            entries: functors.collect(),
        },
    ]
}

pub fn text(program: &Program) -> String {
    let section = |Section { title, introduction, entries }: Section| {
        let mut text = format!("{title}. {introduction}\n\n");
        for (declaration, doc) in entries {
            text += &format!("  {declaration}\n");
            text.extend(doc.lines().map(|line| format!("      {line}\n")));
        }
        text
    };
    sections(program).map(section).join("\n")
}

pub fn markdown(program: &Program) -> String {
    let mut page = String::from(
        "# Relations\n\n\
         Every type, relation and functor that a rule, a query or `--relations` can rely on.\n\
         `loopdl rules list --markdown` generates this page from the `///` comments in `rules/`.\n",
    );
    let cell = |text: &str| text.replace("\n- ", "<br>").replace('\n', " ").replace('|', "\\|");
    for Section { title, introduction, entries } in sections(program) {
        page +=
            &format!("\n## {title}\n\n{introduction}\n\n| declaration | meaning |\n|---|---|\n");
        for (declaration, doc) in entries {
            page += &format!("| `{}` | {} |\n", cell(&declaration), cell(doc));
        }
    }
    page
}
