package browser

import "testing"

func TestAuthorizationIsToldFromPagesThatOnlyMentionIt(t *testing.T) {
	for link, want := range map[string]bool{
		"https://claude.com/cai/oauth/authorize?code=true&client_id=1&response_type=code&redirect_uri=http%3A%2F%2Flocalhost%3A4100%2Fcallback": true,
		"http://localhost:8000/authorize?response_type=code&client_id=1&code_challenge=x":                                                       true,
		"https://sso.orchard.test/as?client_id=1&request_uri=urn%3Ax":                                                                           true,
		"https://github.com/login/device":                                       true,
		"https://git.orchard.test/login/device/":                                true,
		"https://github.com/login/oauth/authorize?client_id=1":                  true,
		"https://orchard.awsapps.com/start/#/device?user_code=AB-CD":            true,
		"https://microsoft.com/devicelogin":                                     true,
		"https://www.google.com/device":                                         true,
		"https://www.npmjs.com/login?next=/login/cli/1234":                      true,
		"https://orchard.test/login?to=%2Fa%3Fclient_id%3D1%26redirect_uri%3Dx": true,

		"https://github.com/example/orchard/tree/main/login/device":        false,
		"https://github.com/search?q=client_id%3D1%26response_type%3Dcode": false,
		"https://docs.orchard.test/guides/oauth/authorize":                 false,
		"https://crm.orchard.test/invoices?client_id=7":                    false,
		"http://localhost:3000/login?next=/":                               false,
		"https://accounts.google.com.orchard.test/":                        false,
	} {
		if got := IsAuthorization(link); got != want {
			t.Errorf("%s: got %v", link, got)
		}
	}
}
