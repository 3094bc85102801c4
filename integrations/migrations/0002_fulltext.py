from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# SQLite drops a table's triggers when Django rebuilds it: a migration that alters Passage must create them again.
STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE passage_words
           USING fts5(terms, content='integrations_passage', content_rowid='id', tokenize='ascii')""",
        """CREATE TRIGGER passage_added AFTER INSERT ON integrations_passage BEGIN
           INSERT INTO passage_words (rowid, terms) VALUES (new.id, new.terms); END""",
        """CREATE TRIGGER passage_removed AFTER DELETE ON integrations_passage BEGIN
           INSERT INTO passage_words (passage_words, rowid, terms) VALUES ('delete', old.id, old.terms); END""",
    ],
    "postgresql": ["CREATE INDEX passage_words ON integrations_passage USING gin (to_tsvector('simple', terms))"],
}


def create(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("integrations", "0001_initial")]
    operations = [migrations.RunPython(create)]
