package dev.sluice.contract;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test one {@link Rig}, and closes it afterwards. */
final class RigResolver implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace RIGS = ExtensionContext.Namespace.create(RigResolver.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Rig.class;
    }

    @Override
    public Rig resolveParameter(ParameterContext parameter, ExtensionContext context) {
        TransportUnderTest transport = context.getRequiredTestInstances()
                .findInstance(TransportUnderTest.class)
                .orElseThrow();
        return context.getStore(RIGS).getOrComputeIfAbsent(Rig.class, key -> new Rig(transport), Rig.class);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        Rig rig = context.getStore(RIGS).remove(Rig.class, Rig.class);
        if (rig != null) {
            rig.tearDown();
        }
    }
}
