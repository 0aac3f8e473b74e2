package dialog

import (
	"slices"
	"strings"

	"perch/internal/tool/gh"
	"perch/ui/form"
	"perch/ui/kit"
)

// accountPicker lists the accounts that gh knows, of which the first is none.
type accountPicker struct {
	list     *kit.Select
	accounts []gh.Account
}

// newAccountPicker adds its row to a form. It offers own even if gh has since logged out of it.
func newAccountPicker(to *form.Form, own gh.Account, changed func()) *accountPicker {
	p := &accountPicker{accounts: []gh.Account{{}}}
	if !own.IsZero() {
		p.accounts = append(p.accounts, gh.Account{Host: own.Host, Login: own.Login})
	}
	p.list = to.Choice("GitHub account", p.names(), len(p.accounts)-1)
	p.list.OnChanged = changed
	return p
}

func (p *accountPicker) offer(known []gh.Account) {
	for _, a := range known {
		if !slices.ContainsFunc(p.accounts, func(b gh.Account) bool { return strings.EqualFold(a.String(), b.String()) }) {
			p.accounts = append(p.accounts, a)
		}
	}
	p.list.SetOptions(p.names())
}

// forget leaves only none on offer.
func (p *accountPicker) forget() {
	p.list.Choose(0)
	p.accounts = p.accounts[:1]
	p.list.SetOptions(p.names())
}

func (p *accountPicker) chosen() gh.Account { return p.accounts[p.list.Chosen()] }

func (p *accountPicker) names() []string {
	names := []string{"None: use your own login"}
	for _, a := range p.accounts[1:] {
		names = append(names, a.String())
	}
	return names
}
