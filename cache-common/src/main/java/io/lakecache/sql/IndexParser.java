package io.lakecache.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the statements of key indexes, after their first words. */
record IndexParser(Tokens tokens) {
    Statement create() {
        boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
        tokens.expect("ON");
        TableReference table = tokens.table();
        List<String> columns = new ArrayList<>();
        if (tokens.accept("(")) {
            do {
                columns.add(tokens.name("the name of a column"));
            } while (tokens.accept(","));
            tokens.expect(")");
        }
        Token first = tokens.peek();
        Map<String, String> properties = new LinkedHashMap<>();
        tokens.properties((key, value) -> properties.put(key.text(), value));
        return new Statement.CreateIndex(
                table,
                columns,
                tokens.located(first, () -> Statement.CreateIndex.persistence(properties)),
                ifNotExists);
    }

    Statement drop() {
        boolean ifExists = tokens.accept("IF", "EXISTS");
        tokens.expect("ON");
        return new Statement.DropIndex(tokens.table(), ifExists);
    }
}
