package access

import "testing"

func FuzzASecretKeepsItsMeaningWhenWrittenAgain(f *testing.F) {
	for _, text := range []string{"mtoken_1_ABC", "m_Zz_A_B", "msession_0_A", "m__"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if secret, ok := ParseSecret(text); ok {
			if again, ok := ParseSecret(secret.Text()); !ok || again != secret || secret.Number == 0 || secret.Proof == "" {
				t.Fatalf("%q is %+v, and then %+v", text, secret, again)
			}
		}
	})
}
