package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuleTest {
    @Test
    void eachFactoryAllowsItsOwnAction() {
        assertThat(Rule.publish("cert:web*", "ret/{name}"))
                .isEqualTo(new Rule(Rule.Action.PUBLISH, "cert:web*", "ret/{name}"));
        assertThat(Rule.subscribe("*", "job/*")).isEqualTo(new Rule(Rule.Action.SUBSCRIBE, "*", "job/*"));
        assertThat(Rule.status("user:root").action()).isEqualTo(Rule.Action.STATUS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "root", "user:", "User:root", "group:wheel", "*:root", "**"})
    void whoMustSayHowItIsVerified(String who) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Rule.publish(who, "*"))
                .withMessageContainingAll("user:NAME, cert:NAME or *", '"' + who + '"');
    }

    @Test
    void aPatternThatNoTagCouldMatchIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Rule.publish("*", ""))
                .withMessageContaining("0 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Rule.status("user:a\n"))
                .withMessageContaining("control character");
    }

    @Test
    void aStatusRuleTakesNoPattern() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Rule(Rule.Action.STATUS, "*", "job/*"))
                .withMessageContaining("must be *");
    }

    @Test
    void optionsKeepRulesInOrderWithoutChangingTheOriginal() {
        Options one = Options.defaults().withRule(Rule.status("*"));
        Options two = one.withRule(Rule.publish("*", "a")).with("logSize", "1MiB");

        assertThat(Options.defaults().rules()).isEmpty();
        assertThat(one.rules()).containsExactly(Rule.status("*"));
        assertThat(two.rules()).containsExactly(Rule.status("*"), Rule.publish("*", "a"));
    }
}
