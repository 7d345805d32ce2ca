package rules

import "testing"

func FuzzATimeThatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	for _, text := range []string{"2027-01-08T20:00", "2027-11-07T01:30:00-04:00", "2027-03-14T02:30", "2050-12-31T23:59:59Z", "2027-01-08"} {
		f.Add(text)
	}
	zone, refusal := new(Zones).Load("America/New_York")
	if refusal != nil {
		f.Fatal(refusal)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if day, refusal := ParseDay("date", text); refusal == nil && FormatDay(day) != text {
			t.Fatalf("%q is read as %s", text, FormatDay(day))
		}
		moment, refusal := ParseMoment("at", text)
		// In the first and the last year, another offset may leave the range.
		if refusal != nil || text[:4] == "2000" || text[:4] == "2099" {
			return
		}
		instant := moment.Nearest(zone)
		if again, refusal := ParseMoment("at", zone.Format(instant)); refusal != nil || again.Nearest(zone) != instant {
			t.Fatalf("%q is written as %s, and that gives %v, %v", text, zone.Format(instant), again, refusal)
		}
	})
}

func FuzzAPhoneNumberHasOneForm(f *testing.F) {
	f.Add("+44 (0)20 7946 0123", "Europe/London")
	f.Add("(202) 555-0143", "America/New_York")
	f.Fuzz(func(t *testing.T, text, zone string) {
		number, ok := Phone(text, zone)
		if again, _ := Phone(number, "Asia/Tokyo"); ok && again != number || !ok && number != text {
			t.Fatalf("%q in %q is %q, %t, and that is %q", text, zone, number, ok, again)
		}
	})
}
