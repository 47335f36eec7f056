package io.lakecache.testing;

import io.lakecache.testing.bench.BenchCommand;
import io.lakecache.testing.bench.DemoCommand;
import io.lakecache.testing.corpus.CorpusCommand;
import io.lakecache.testing.sandbox.SandboxCommand;
import io.lakecache.testing.sandbox.SandboxException;
import java.io.IOException;
import java.util.Arrays;
import picocli.CommandLine;

/** Dispatches to the command that the calling script names first. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Object command = switch (args[0]) {
            case "sandbox" -> new SandboxCommand();
            case "bench" -> new BenchCommand();
            case "demo" -> new DemoCommand();
            case "corpus" -> new CorpusCommand();
            default -> throw new IllegalArgumentException("Unknown command: " + args[0]);
        };
        CommandLine commandLine = new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, _, _) -> {
                    if (!(failure instanceof SandboxException || failure instanceof IOException)) {
                        throw failure;
                    }
                    System.err.println(failure.getMessage());
                    return 1;
                });
        commandLine.getCommandSpec().mixinStandardHelpOptions(true);
        System.exit(commandLine.execute(Arrays.copyOfRange(args, 1, args.length)));
    }
}
