package io.lakecache.trino.warmup;

import com.google.common.reflect.Reflection;
import io.lakecache.trino.scan.Proxies;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.TableFunctionProcessorProvider;
import io.trino.spi.function.table.TableFunctionProcessorProviderFactory;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Function;

/** Adds our table functions to a stock connector, which rejects the handles of any but its own. */
public final class StockFunctions {
    private StockFunctions() {}

    public static ConnectorMetadata metadata(ConnectorMetadata stock) {
        // Both methods that take a function's handle return an Optional.
        return intercept(ConnectorMetadata.class, stock, _ -> Optional.empty());
    }

    public static FunctionProvider provider(FunctionProvider stock, TrinoWarmups catalog) {
        TableFunctionProcessorProvider ours = new VersionedProcessors(catalog::process);
        TableFunctionProcessorProviderFactory factory = () -> ours;
        return intercept(
                FunctionProvider.class, stock, method -> method.getReturnType().isInstance(ours) ? ours : factory);
    }

    /** Answers the calls that carry one of our handles, and forwards all others. */
    private static <T> T intercept(Class<T> type, T stock, Function<Method, Object> answer) {
        return Reflection.newProxy(type, (_, method, arguments) -> {
            if (arguments != null && arguments[arguments.length - 1] instanceof FunctionCall) {
                return answer.apply(method);
            }
            return Proxies.forward(stock, method, arguments);
        });
    }
}
