"""Addresses, certificates and rules."""

from __future__ import annotations

import shutil
import ssl
import subprocess

import sluice
from sluice import Reason

from .proxy import Proxy
from .rig import PATIENT, BusTest, certificates, new_directory, next_event, shared_hub, tls_files


class ConnectingTest(BusTest):
    def test_a_bad_address_is_explained_without_repeating_its_values(self) -> None:
        unix, tls = f"unix:{new_directory()}", "tls://127.0.0.1:1"
        for address, words in {
            "s3cret": "must start with",
            "unix:": "needs a directory",
            "unix:/" + "x" * 100: "limit is 100",
            "tcp://127.0.0.1": "HOST:PORT",
            "tcp://me:s3cret@127.0.0.1:1": "user info",
            f"{unix}&password=s3cret": "before the question mark",
            f"{unix}?s3cret": "unknown",
            f"{unix}?windw=1": "did you mean window",
            f"{unix}?hold=s3cret": "hold must be",
            f"{unix}?hold=5": "with its unit",
            f"{unix}?window=0": "above zero",
            f"{unix}?lazy=true&lazy=false": "once",
            f"{unix}?name=%s3cret": "%25",
            f"{tls}?cert=s3cret": "go together",
            f"{tls}?cert=s3cret&key=s3cret": "cert or key",
            f"{tls}?ca={__file__}": "in ca",
        }.items():
            with self.subTest(address), self.assertRaisesRegex(ValueError, words) as caught:
                sluice.connect(address)
            self.assertNotIn("s3cret", str(caught.exception))

    def test_the_hubs_own_settings_are_ignored(self) -> None:
        self.assertTrue(self.connect(settings="logSize=1MiB&pubMode=0660&io=nio").connected)

    def test_connecting_to_no_hub_fails_at_once(self) -> None:
        with self.fails(Reason.UNREACHABLE, "no hub answers at unix:"):
            self.connect(f"unix:{new_directory()}")

    def test_mixing_up_tcp_and_tls_is_named(self) -> None:
        with self.fails(Reason.PROTOCOL, "tcp://"):
            self.connect(shared_hub()["tcp"].replace("tcp", "tls"))
        with self.fails(Reason.PROTOCOL, "tls://"):
            self.connect(shared_hub()["tls"].replace("tls", "tcp"))

    def test_each_side_checks_the_others_certificate(self) -> None:
        address = shared_hub()["tls"]
        for settings in tls_files("stranger"), tls_files("web1", authority="stranger"), f"ca={certificates()}/ca.pem":
            with self.subTest(settings), self.fails(Reason.DENIED):
                self.connect(address, settings)
        with self.fails(Reason.DENIED, "localhost"):
            self.connect(address.replace("127.0.0.1", "localhost"), tls_files("web1"))

    def test_a_hub_whose_certificate_is_revoked_is_refused(self) -> None:
        directory = new_directory()
        shutil.copytree(certificates(), directory, dirs_exist_ok=True)
        (directory / "index").touch()
        (directory / "ca.conf").write_text("[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n")
        authority = "openssl ca -config ca.conf -cert ca.pem -keyfile ca.key"
        script = f"{authority} -revoke hub.pem && {authority} -gencrl -crldays 1 >> ca.pem"
        subprocess.run(script, shell=True, cwd=directory, check=True, capture_output=True)
        with self.fails(Reason.DENIED, "revoked"):
            self.connect(shared_hub()["tls"], f"{tls_files('web1')}&ca={directory}/ca.pem")

    def test_renewed_files_count_from_the_next_connection(self) -> None:
        proxy = Proxy(shared_hub()["tls"])
        self.addCleanup(proxy.close)
        own = new_directory() / "own.pem"

        def install(name: str) -> None:
            own.write_text("".join((certificates() / f"{name}.{kind}").read_text() for kind in ("pem", "key")))

        install("web1")
        bus = self.connect(proxy.address, f"cert={own}&key={own}&ca={certificates()}/ca.pem")
        inbox = self.connect().subscribe(self.tag)
        own.write_text("half a file")
        with self.assertLogs("sluice", "WARNING"):
            proxy.cut()
            bus.publish(self.tag, {}).wait()
        self.assertEqual(next_event(inbox).sender.identity, "web1")

        install("hub")
        proxy.cut()
        bus.publish(self.tag, {})
        # That event may have met the old connection. Under a new identity its outcome is then unknown.
        try:
            bus.flush()
        except sluice.SluiceError as error:
            self.assertEqual(error.reason, Reason.OUTCOME_UNKNOWN)
            bus.publish(self.tag, {})
        self.assertEqual(next_event(inbox).sender.identity, "hub")

    def test_an_ssl_context_takes_the_place_of_the_files(self) -> None:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(certificates() / "ca.pem")
        context.load_cert_chain(certificates() / "web1.pem", certificates() / "web1.key")
        with sluice.connect(f"{shared_hub()['tls']}?{PATIENT}", ssl_context=context) as bus:
            self.assertTrue(bus.connected)
        self.assertRaises(ValueError, sluice.connect, shared_hub()["tcp"], ssl_context=context)

    def test_each_refusal_is_reported_once_and_its_neighbours_go_through(self) -> None:
        address = f"unix:{new_directory()}/bus"
        bus = self.connect(address, "lazy=true")
        early = bus.publish("ok/large", {"blob": bytes(2 << 20)})
        self.start_hub(address, "--allow-publish", "*", "ok/*", "--allow-subscribe", "*", "ok/*")
        with self.fails(Reason.TOO_LARGE):
            early.wait()
        with self.fails(Reason.DENIED, "subscribe"):
            bus.subscribe("secret/*")
        inbox = bus.subscribe("ok/*")
        receipts = [bus.publish(tag, {}) for tag in ("ok/1", "secret/1", "secret/2", "ok/2", "secret/3")]
        with self.fails(Reason.DENIED, "secret/1"):
            receipts[1].wait()
        with self.fails(Reason.DENIED, "2 events failed.*secret/2"):
            bus.flush()
        bus.flush()
        self.assertEqual([next_event(inbox).tag, next_event(inbox).tag], ["ok/1", "ok/2"])
        bus.publish("secret/4", {})
        with self.fails(Reason.DENIED, "secret/4"):
            bus.close()
