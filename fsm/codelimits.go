package fsm

import (
	"crypto/subtle"

	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// Anyone can ask for a code to any address. So each limit on sending only slows codes down, and lets a client
// that has asked for few go first. docs/security.md works out what that leaves an attacker.
//
// Replay depends on these: change them only behind a new Version.
const (
	// After this many codes in a day, an address or a client must pause between codes. The address's codes are
	// then long ones, so that asking for more of them does not help with guessing.
	codesPerAddress = 5
	codesPerClient  = 30
	// A client's first codes to an address skip that address's pause. Its first codes of all may use the reserve.
	firstCodes = 2
	// One in reserveShare of the day's codes is in the reserve. One in burstShare of a budget can go at once.
	reserveShare = 4
	burstShare   = 4
)

// sentCodes lists the last day's sign-ins, oldest first, under each of the keys that countedUnder gives.
type sentCodes map[booking.Key][]sentCode

type sentCode struct {
	number, nonce    uint64
	at, refilledAtMs int64
}

func countedUnder(in *access.SignIn) [5]booking.Key {
	return [...]booking.Key{in.To, in.Client, pairKey(in), channelKey(in), budgetKey(in, in.FromReserve)}
}

// pairKey counts what one client has had sent to one address.
func pairKey(in *access.SignIn) (key booking.Key) {
	subtle.XORBytes(key[:], in.To[:], in.Client[:])
	return key
}

func channelKey(in *access.SignIn) booking.Key { return booking.Key{byte(channelOf(in))} }

func budgetKey(in *access.SignIn, reserve bool) booking.Key {
	if reserve {
		return booking.Key{byte(channelOf(in)), 'r'}
	}
	return booking.Key{byte(channelOf(in)), 'c'}
}

func (sent sentCodes) add(in *access.SignIn) {
	for _, key := range countedUnder(in) {
		sent[key] = append(sent[key], sentCode{in.Number, in.Nonce, in.At, in.RefilledAtMs})
	}
}

func (sent sentCodes) dropOldest(in *access.SignIn) {
	for _, key := range countedUnder(in) {
		sent[key] = sent[key][1:]
		if len(sent[key]) == 0 {
			delete(sent, key)
		}
	}
}

// limitOn refuses a code that must wait, and gives the longest of its waits.
func (sent sentCodes) limitOn(send *SendCode, nowMs int64) *refusal.Refusal {
	in, now := &send.SignIn, nowMs/1000
	forAddress := sent.wait(in.To, codesPerAddress, send.PauseSeconds, now)
	forClient := sent.wait(in.Client, codesPerClient, send.PauseSeconds, now)
	forAll := sent.wait(channelKey(in), max(send.PerDay, 1), 0, now)
	if send.PauseSeconds != 0 {
		forAll = max(forAll, (sent.budgetFor(send, nowMs).waitMs(nowMs)+999)/1000)
		if len(sent[pairKey(in)]) < firstCodes {
			forAddress = 0
		}
	}
	longest := max(forAddress, forClient, forAll)
	var refused *refusal.Refusal
	switch longest {
	case 0:
		return nil
	case forAddress:
		refused = reason.TooManyCodesToAddress(minutesIn(longest))
	case forClient:
		refused = reason.TooManyCodesForClient(minutesIn(longest))
	default:
		refused = reason.TooManyCodesInAll(minutesIn(longest))
	}
	refused.RetrySeconds = longest
	return refused
}

func minutesIn(seconds int64) int { return int(seconds+59) / 60 }

// wait returns the seconds until a key has had fewer than most codes in a day, or has paused since its last.
func (sent sentCodes) wait(key booking.Key, most int, pauseSeconds, now int64) int64 {
	codes := sent[key]
	if len(codes) < most {
		return 0
	}
	wait := max(codes[len(codes)-most].at+daySeconds-now, 1)
	if pauseSeconds == 0 {
		return wait
	}
	return min(wait, max(codes[len(codes)-1].at+pauseSeconds-now, 0))
}

// codeBudget is a token bucket. What it holds when full, plus a day's refill, is its share of the day's codes.
type codeBudget struct {
	reserve                  bool
	burst                    int64
	intervalMs, refilledAtMs int64
}

func (sent sentCodes) budget(in *access.SignIn, reserve bool, perDay int64) codeBudget {
	b := codeBudget{reserve: reserve, burst: max(perDay/burstShare, 1)}
	refills := max(perDay-b.burst, 1)
	b.intervalMs = (daySeconds*1000 + refills - 1) / refills
	if codes := sent[budgetKey(in, reserve)]; len(codes) > 0 {
		b.refilledAtMs = codes[len(codes)-1].refilledAtMs
	}
	return b
}

func (b codeBudget) waitMs(nowMs int64) int64 {
	return max(b.refilledAtMs-(b.burst-1)*b.intervalMs-nowMs, 0)
}

// budgetFor returns the common budget, or the reserve if the client may use it and would wait less.
func (sent sentCodes) budgetFor(send *SendCode, nowMs int64) codeBudget {
	in, reserved := &send.SignIn, int64(send.PerDay/reserveShare)
	common := sent.budget(in, false, int64(send.PerDay)-reserved)
	if reserved == 0 || len(sent[in.Client]) >= firstCodes {
		return common
	}
	if reserve := sent.budget(in, true, reserved); reserve.waitMs(nowMs) < common.waitMs(nowMs) {
		return reserve
	}
	return common
}

// charge notes in a sign-in which budget pays for it. The budgets are stored nowhere else.
func (sent sentCodes) charge(send *SendCode, nowMs int64) {
	if send.PauseSeconds == 0 {
		return
	}
	b := sent.budgetFor(send, nowMs)
	send.SignIn.FromReserve, send.SignIn.RefilledAtMs = b.reserve, max(b.refilledAtMs, nowMs)+b.intervalMs
}
