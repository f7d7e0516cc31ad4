package everypath.models;

import everypath.runtime.Vm;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

final class java_nio_charset_Charset {
    String name;
    String[] aliases;

    static void initialise() {}

    void construct(String name, String[] aliases) {
        this.name = name;
        this.aliases = aliases == null ? new String[0] : aliases.clone();
    }

    static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    static Charset lookup(String name) {
        if (name == null) {
            throw new IllegalArgumentException("Null charset name");
        }
        Charset[] standard = {
            StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII,
            StandardCharsets.UTF_16, StandardCharsets.UTF_16BE, StandardCharsets.UTF_16LE,
        };
        for (Charset charset : standard) {
            if (charset.name().equalsIgnoreCase(name)) {
                return charset;
            }
            for (String alias : ((java_nio_charset_Charset) (Object) charset).aliases) {
                if (alias.equalsIgnoreCase(name)) {
                    return charset;
                }
            }
        }
        throw Vm.unsupported("a charset other than the six standard ones");
    }
}
