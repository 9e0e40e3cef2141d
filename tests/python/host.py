"""An sshd of a test's own, behind a distant network, and an ssh whose configuration knows it as "gpu"."""

import getpass
import os
import subprocess
from pathlib import Path

from network import Network, answers, free_port
from viewer import need_program, start, until


class Host:
    def __init__(self, add_cleanup, folder, *settings):
        sshd, ssh, keygen = map(need_program, ("sshd", "ssh", "ssh-keygen"))
        folder = Path(folder)
        for name in ("host_key", "key"):
            subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
        self.authorized = folder / "authorized"
        self.authorized.write_text((folder / "key.pub").read_text())
        port = free_port()
        own = f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {folder}/host_key
            AuthorizedKeysFile {self.authorized}
            PidFile none
            StrictModes no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
        """
        (folder / "sshd_config").write_text("\n".join([*settings, own]))
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        start(add_cleanup, sshd, "-D", "-E", folder / "sshd.log", "-f", folder / "sshd_config")
        until(lambda: answers(port))
        self.network = Network(port)
        add_cleanup(self.network.close)

        (folder / "known").write_text("host " + (folder / "host_key.pub").read_text())
        (folder / "ssh_config").write_text(f"""
            Host login
                Port {self.network.port}
            Host gpu
                Port {port}
                ProxyJump login
                RemoteCommand tmux attach
                RequestTTY yes
            Host *
                HostName 127.0.0.1
                User {getpass.getuser()}
                HostKeyAlias host
                UserKnownHostsFile {folder}/known
                IdentityFile {folder}/key
                IdentitiesOnly yes
        """)
        (folder / "bin").mkdir()
        (folder / "bin/ssh").write_text(f'#!/bin/sh\nexec {ssh} -F {folder}/ssh_config "$@"\n')
        (folder / "bin/ssh").chmod(0o700)
        #: For the window.
        self.environment = {**os.environ, "PATH": f"{folder}/bin:{os.environ['PATH']}"}
