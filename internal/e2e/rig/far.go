//go:build e2e

package rig

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"perch/internal/e2e/await"
	"perch/internal/e2e/procs"
	"perch/internal/e2e/wire"
)

// Far is another machine: the real sshd, with a user, a home and a mock API of its own.
// It cannot see the home of the rig that made it, and its own paths do not exist for that rig's app.
type Far struct {
	// Rig acts at the machine itself. Its Home is the test's way into the folder that the machine knows as There.
	*Rig
	Name, There string
	// Wire is the network on the way to it.
	Wire *wire.Wire
}

// HeadlessBinary returns the path of the build that make headless has made.
func HeadlessBinary() string { return filepath.Join(filepath.Dir(Tools()), ".build", "perch-headless") }

// OpenSSH returns the path of one of its pinned programs.
func OpenSSH(program string) string { return filepath.Join(Tools(), "openssh", "bin", program) }

// sshdPorts hands out ports below those that the system picks.
var sshdPorts atomic.Int32

// Far starts a machine, which the rig's ssh reaches by its name. It comes before the app is started.
func (r *Rig) Far(name string, claude Claude) *Far {
	r.t.Helper()
	f := &Far{Rig: New(r.t, Options{Claude: claude}), Name: name}
	f.There = f.Home + "-there"
	await.Must(r.t, os.Mkdir(f.There, 0o700))
	address := fmt.Sprint("127.0.0.1:", 12000+sshdPorts.Add(1))
	f.makeUser()
	f.startSSHD(address, r.Home)
	var err error
	f.Wire, err = wire.Start(address)
	await.Must(r.t, err)
	r.t.Cleanup(f.Wire.Close)
	r.Reach(f)
	return f
}

// Reach gives the rig an ssh with a configuration of its own, a key that a machine accepts, and that machine's host key.
func (r *Rig) Reach(f *Far) {
	r.t.Helper()
	dir := filepath.Join(r.Home, ".ssh")
	if _, err := os.Stat(dir); err != nil {
		r.WriteFile(".ssh/config", fmt.Sprintf("User pat\nHostName 127.0.0.1\nIdentityFile %s/key\nUserKnownHostsFile %[1]s/known_hosts\nGlobalKnownHostsFile none\n", dir))
		r.Sh(dir, OpenSSH("ssh-keygen")+" -q -t ed25519 -N '' -f key")
		// ssh finds ~/.ssh by the password file, which would lead it to the developer's own.
		r.WriteFile("openssh/ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F %s/config \"$@\"\n", OpenSSH("ssh"), dir))
		await.Must(r.t, os.Symlink(OpenSSH("ssh-add"), filepath.Join(r.Home, "openssh", "ssh-add")))
		path := filepath.Join(r.Home, "openssh") + ":" + filepath.Dir(Binary()) + ":/usr/bin:/bin"
		r.Setenv("PATH=" + path)
		r.WriteFile(".bash_profile", "PATH='"+path+"'\n")
	}
	r.Sh(dir, fmt.Sprintf(`printf 'Host %[1]s\nPort %[2]d\nHostKeyAlias %[1]s\n' >> config
		echo %[1]s "$(cat %[3]s/host_key.pub)" >> known_hosts
		cat key.pub >> %[3]s/authorized_keys`, f.Name, f.Wire.Port(), f.Home))
}

// makeUser moves what New has set up to the home's other path, and into the login shell's start-up file.
func (f *Far) makeUser() {
	profile := "echo Welcome back\nPATH=/usr/bin:/bin\n"
	for _, entry := range f.Env {
		if name, _, _ := strings.Cut(entry, "="); !slices.Contains([]string{"HOME", "PERCH_HOME", "PATH"}, name) {
			profile += "export '" + entry + "'\n"
		}
	}
	f.WriteFile(".bash_profile", profile)
	f.WriteFile(".bashrc", "echo You have mail\n")
	f.WriteFile("passwd", "pat:x:1000:1000::"+f.There+":/bin/bash\n")
	if config, err := os.ReadFile(filepath.Join(f.Home, ".claude.json")); err == nil {
		f.WriteFile(".claude.json", strings.ReplaceAll(string(config), f.Home, f.There))
	}
}

func (f *Far) startSSHD(address, hidden string) {
	f.t.Helper()
	if _, err := os.Stat(OpenSSH("sshd")); err != nil {
		f.t.Fatalf("%v: make e2e installs it", err)
	}
	f.Sh(f.Home, OpenSSH("ssh-keygen")+" -q -t ed25519 -N '' -f host_key")
	f.WriteFile("sshd_config", fmt.Sprintf(`ListenAddress %s
		HostKey %s/host_key
		AuthorizedKeysFile %[2]s/authorized_keys
		PasswordAuthentication no
		KbdInteractiveAuthentication no
		PerSourcePenalties no
		StrictModes no
		PidFile none
		SetEnv PATH=/usr/bin:/bin PERCH_HOME=%[2]s/perch
	`, address, f.There))
	sshd := f.Command(context.Background(), "bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--gid", "1000", "--die-with-parent",
		"--bind", f.Home, f.There, "--tmpfs", hidden, "--ro-bind", filepath.Join(f.Home, "passwd"), "/etc/passwd",
		OpenSSH("sshd"), "-D", "-f", filepath.Join(f.There, "sshd_config"), "-E", filepath.Join(f.There, "sshd.log"))
	sshd.Env = []string{"PATH=/usr/bin:/bin"}
	await.Must(f.t, sshd.Start())
	f.t.Cleanup(func() {
		_ = sshd.Process.Signal(syscall.SIGKILL) // fails only if it has ended
		_ = sshd.Wait()
		if log, _ := os.ReadFile(filepath.Join(f.Home, "sshd.log")); f.t.Failed() {
			f.t.Logf("sshd on %s:\n%s", f.Name, log)
			f.report()
		}
		await.Until(f.t, "every process on "+f.Name+" to end", func() bool {
			_, _ = f.Try("", "quit") // a relay that was under way may start the app once more
			return len(f.Processes()) == 0
		})
	})
	await.Until(f.t, "sshd to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// Processes returns all that its user runs.
func (f *Far) Processes() []procs.PID { return procs.WithEnv("HOME=" + f.There) }

// AddMachine sets a machine up with the headless build, and returns what the command said.
func (r *Rig) AddMachine(f *Far, binary string) string {
	r.t.Helper()
	return r.Sh(r.Home, fmt.Sprintf("%s machine add %s %[2]s --binary %s", cmp.Or(r.client, Binary()), f.Name, binary))
}

// NewOn is New on another machine. The Session's Dir is the test's way into its folder.
func (r *Rig) NewOn(f *Far, name string, args ...string) Session {
	r.t.Helper()
	dir := f.Project(name)
	s := r.NewIn(filepath.Join(projects, name), name, append([]string{"--machine", f.Name}, args...)...)
	s.Dir = dir
	return s
}
