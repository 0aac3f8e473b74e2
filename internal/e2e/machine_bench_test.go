//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"syscall"
	"testing"
	"time"

	"perch/internal/api"
	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/status"
)

const roundTrip = 50 * time.Millisecond

// desktopOf follows a rig's app over its socket, as windows could. The figures end where drawing would begin.
func desktopOf(b *testing.B, r *rig.Rig) *api.Client {
	client := api.OnSocket(persist.HomeAt(r.PerchHome()))
	_, err := client.Watch(b.Context())
	await.Must(b, err)
	return client
}

func countIn(client *api.Client, state status.State) (count int) {
	for _, s := range client.Sessions.Get() {
		if s.Status.State == state {
			count++
		}
	}
	return count
}

// withPuppetMachines starts a rig with machines that each have so many puppets.
func withPuppetMachines(b *testing.B, machines, each int) (r *rig.Rig, all []*rig.Far, puppets []puppet) {
	r = rig.New(b, headless())
	for i := range machines {
		far := r.Far(fmt.Sprint("build", i), rig.NoClaude)
		far.Sh(far.Home, "echo export PERCH_CLAUDE="+far.WriteFile("puppet", puppetScript)+" >> .bash_profile")
		await.Must(b, syscall.Mount(far.Home, far.There, "", syscall.MS_BIND, "")) // a puppet's strings are found by its own paths
		b.Cleanup(func() { await.Must(b, syscall.Unmount(far.There, syscall.MNT_DETACH)) })
		all = append(all, far)
	}
	r.Launch()
	for _, far := range all {
		r.AddMachine(far, rig.HeadlessBinary())
		for i := range each {
			puppets = append(puppets, takeStrings(b, r.NewOn(far, fmt.Sprint("row-", i))))
		}
		far.Wire.Delay(roundTrip)
	}
	return r, all, puppets
}

func measureRequests(b *testing.B, client *api.Client, p puppet) (times timings) {
	for range 20 {
		p.work()
		outOfStep()
		times.measure(b, func() { p.send(hookEvent{Name: "PermissionRequest", Tool: "Bash", Input: &toolInput{"make"}}) },
			func() bool { return countIn(client, status.NeedsPermission) == 1 })
	}
	p.work()
	return times
}

// measureReturn begins as the link does, and so leaves out the wait for the next attempt.
func measureReturn(b *testing.B, client *api.Client, all []*rig.Far) (times timings) {
	connections := func() (count int64) {
		for _, far := range all {
			count += far.Wire.Connections.Load()
		}
		return count
	}
	for range 5 {
		for _, far := range all {
			far.Wire.Cut()
		}
		await.Until(b, "the loss", func() bool { return countIn(client, status.Unreachable) == len(client.Sessions.Get()) })
		before := connections()
		for _, far := range all {
			far.Wire.Mend()
		}
		for connections() == before {
			time.Sleep(time.Millisecond)
		}
		times.measure(b, func() {}, func() bool { return countIn(client, status.Unreachable) == 0 })
		time.Sleep(3 * time.Second)
	}
	return times
}

func measureFarEchoes(b *testing.B, client *api.Client, id string) (times timings) {
	viewer, err := api.Attach.Call(b.Context(), client, sessions.ID(id))
	await.Must(b, err)
	defer viewer.Close()
	defer time.AfterFunc(await.Patience, func() { _ = viewer.Close() }).Stop() // which ends a Read
	var shown []byte                                                           // a character's bytes may come apart
	for i := range 21 {
		outOfStep()
		key := []byte(string(rune(0x3b1 + i)))
		times.measure(b, func() { viewer.Input(key) }, func() bool {
			for !bytes.Contains(shown, key) {
				out, err := viewer.Read()
				if err != nil {
					b.Fatalf("no echo of %s in %q", key, shown)
				}
				shown = append(shown, out.Data...)
			}
			return true
		})
	}
	return times[1:] // the first waits for the screen
}

func BenchmarkAMachineAt50ms(b *testing.B) {
	r, all, puppets := withPuppetMachines(b, 1, 29)
	far, client := all[0], desktopOf(b, r)
	echo := r.NewOn(far, "echo", "--exec", "--", "cat")
	finishOnce(b)
	b.ReportMetric(measureRequests(b, client, puppets[0]).percentile(50), "request-ms")
	b.ReportMetric(measureFarEchoes(b, client, echo.ID).percentile(50), "echo-ms")
	b.ReportMetric(measureReturn(b, client, all).percentile(50), "30-back-ms")

	const rest = 15 * time.Second
	before := far.Wire.Bytes.Load()
	time.Sleep(rest)
	b.ReportMetric(float64(far.Wire.Bytes.Load()-before)/rest.Seconds(), "rest-B/s")

	flood, err := api.Attach.Call(b.Context(), client, sessions.ID(r.NewOn(far, "flood", "--exec", "--", "yes", "a line of a build's output").ID))
	await.Must(b, err)
	defer flood.Close()
	go func() {
		for err := error(nil); err == nil; {
			_, err = flood.Read()
		}
	}()
	b.ReportMetric(measureFarEchoes(b, client, r.NewOn(far, "echo2", "--exec", "--", "cat").ID).percentile(50), "flooded-echo-ms")
	b.ReportMetric(measureRequests(b, client, puppets[0]).percentile(50), "flooded-request-ms")
}

func BenchmarkTenMachinesOfTwentySessions(b *testing.B) {
	r, all, puppets := withPuppetMachines(b, 10, 20)
	client := desktopOf(b, r)
	finishOnce(b)
	b.ReportMetric(measureRequests(b, client, puppets[0]).percentile(50), "request-ms")
	b.ReportMetric(measureReturn(b, client, all).percentile(50), "200-back-ms")
	used := cpuMeter(r.Processes()...)
	time.Sleep(15 * time.Second)
	b.ReportMetric(used(), "rest-%core")
	memory := 0.0
	for _, p := range r.Processes() {
		memory += p.PSS()
	}
	b.ReportMetric(r.App().PSS(), "app-MB")
	b.ReportMetric(memory-r.App().PSS(), "ssh-MB")
}
