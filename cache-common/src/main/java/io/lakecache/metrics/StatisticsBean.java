package io.lakecache.metrics;

import com.google.common.base.Suppliers;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ObjectName;
import javax.management.ReflectionException;

/** A node's statistics as the read-only attributes of an MBean. */
public final class StatisticsBean implements DynamicMBean {
    private final Supplier<Map<String, Long>> statistics;

    private StatisticsBean(Supplier<Map<String, Long>> statistics) {
        // A scrape asks for the attributes one by one.
        this.statistics = Suppliers.memoizeWithExpiration(statistics::get, 100, TimeUnit.MILLISECONDS);
    }

    /** Registers {@code io.lakecache:name=NAME}, with a number added if that is taken. Returns what removes it. */
    public static Runnable register(String name, Supplier<Map<String, Long>> statistics) {
        for (int attempt = 1; ; attempt++) {
            try {
                ObjectName free = new ObjectName(
                        "io.lakecache", "name", name.replaceAll("\\W", "_") + (attempt == 1 ? "" : "_" + attempt));
                ManagementFactory.getPlatformMBeanServer().registerMBean(new StatisticsBean(statistics), free);
                return () -> unregister(free);
            } catch (InstanceAlreadyExistsException e) {
                // A dropped catalog keeps its name until its last query has ended.
            } catch (JMException e) {
                throw new IllegalStateException("Cannot register the MBean of " + name, e);
            }
        }
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = statistics.get().keySet().stream()
                .map(name -> new MBeanAttributeInfo(name, "long", name, true, false, false))
                .toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(getClass().getName(), "Lakecache's statistics", attributes, null, null, null);
    }

    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
        Long value = statistics.get().get(name);
        if (value == null) {
            throw new AttributeNotFoundException(name);
        }
        return value;
    }

    @Override
    public AttributeList getAttributes(String[] names) {
        Map<String, Long> values = statistics.get();
        return new AttributeList(Stream.of(names)
                .filter(values::containsKey)
                .map(name -> new Attribute(name, values.get(name)))
                .toList());
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(attribute.getName() + " is read-only");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature) throws ReflectionException {
        throw new ReflectionException(new NoSuchMethodException(operation));
    }

    private static void unregister(ObjectName name) {
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
        } catch (JMException e) {
            throw new IllegalStateException("Cannot remove the MBean " + name, e);
        }
    }
}
