package reservations

import (
	"errors"
	"fmt"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/words"
)

// ImportStays brings in stays that were sold elsewhere, and says what became of each. It sends no message.
func ImportStays(call *service.Call, hotelID string, given *wire.StayImport) (wire.StayVerdicts, error) {
	if len(given.Stays) < 1 || len(given.Stays) > wire.MaxImportedStays {
		return wire.StayVerdicts{}, reason.StaysCount(wire.MaxImportedStays)
	}
	if service.CheckID("id", hotelID) != nil {
		return wire.StayVerdicts{}, service.Usable(nil, service.Hotels)
	}
	oldIDs, err := oldIDsAmong(call, given.Stays)
	if err != nil {
		return wire.StayVerdicts{}, err
	}
	// Long stays take several commands. Each has a key of its own, so a repeat of the request gets the same verdicts.
	var answer wire.StayVerdicts
	for len(answer.Stays) < len(given.Stays) {
		done, keyKind := len(answer.Stays), "key"
		if done > 0 && time.Now().After(call.Patience()) {
			return wire.StayVerdicts{}, reason.ImportUnfinished(done)
		} else if done > 0 {
			keyKind = fmt.Sprint("key, after stay ", done)
		}
		request := call.KeyedRequest(keyKind, call.Key, "import stays", hotelID, given)
		verdicts, err := importSome(call, request, planImport(call, hotelID, given.Stays[done:], oldIDs))
		if done > 0 && service.HasCode(err, refusal.Overloaded) {
			return wire.StayVerdicts{}, reason.ImportUnfinished(done)
		} else if err != nil {
			return wire.StayVerdicts{}, err
		}
		answer.Stays = append(answer.Stays, verdicts...)
	}
	return answer, nil
}

// planImport plans as many of the first stays as one command takes.
func planImport(
	call *service.Call, hotelID string, stays []wire.ImportedStay, oldIDs map[string]*refusal.Refusal,
) service.Plan {
	return func(command *fsm.Command) *refusal.Refusal {
		entry := call.BasePlan(command, hotelID)
		if refused := service.Usable(entry, service.Hotels); refused != nil {
			return refused
		}
		command.Import = new(fsm.Import)
		command.Import.Fill(func(yield func(fsm.Imported) bool) {
			for i := range stays {
				planned := fsm.Imported{Refusal: oldIDs[stays[i].ID]}
				if planned.Refusal == nil {
					planned = entry.Hotel.Import(&stays[i], call.Now())
				}
				if !yield(planned) {
					return
				}
			}
		})
		return nil
	}
}

func importSome(call *service.Call, request booking.Request, plan service.Plan) (verdicts []wire.StayVerdict, err error) {
	if call.DryRun {
		return tryImport(call, plan)
	}
	result, err := call.Write(request, plan)
	if err != nil {
		return nil, err
	}
	for _, verdict := range result.Verdicts.Stays {
		verdicts = append(verdicts, verdictDocument(result, verdict))
	}
	return verdicts, nil
}

// oldIDsAmong returns the refusal of each ID that was generated for a reservation which has retired.
func oldIDsAmong(call *service.Call, stays []wire.ImportedStay) (map[string]*refusal.Refusal, error) {
	refusals := map[string]*refusal.Refusal{}
	for i := range stays {
		if err := freeOfOldIDs(call, stays[i].ID); service.HasCode(err, refusal.Exists) {
			refusals[stays[i].ID], _ = errors.AsType[*refusal.Refusal](err)
		} else if err != nil {
			return nil, err
		}
	}
	return refusals, nil
}

// tryImport judges each stay as if it were the only one, and writes nothing.
func tryImport(call *service.Call, plan service.Plan) (verdicts []wire.StayVerdict, err error) {
	command, err := call.PlanOnly(plan)
	if err != nil {
		return nil, err
	}
	err = call.View(func(state *fsm.State) {
		ledger := state.Ledger(command.Basis.VenueID)
		for i := range command.Import.Stays {
			stay := &command.Import.Stays[i]
			verdict := state.Judge(ledger, stay)
			doc := verdictDocument(fsm.Result{Venue: ledger.Venue}, verdict)
			if verdict == (fsm.Verdict{}) && stay.Status.Active() {
				doc.Left = hotel.Left(&stay.Terms, &ledger.Counters)
			}
			verdicts = append(verdicts, doc)
		}
	})
	return verdicts, err
}

func verdictDocument(at fsm.Result, verdict fsm.Verdict) wire.StayVerdict {
	if refused, ok := errors.AsType[*refusal.Refusal](explained(at, service.AsError(verdict.Refusal))); ok {
		return wire.StayVerdict{Code: wire.Code(refused.Code), Detail: words.ForPrograms(refused)}
	}
	return wire.StayVerdict{Existing: verdict.Existing}
}
