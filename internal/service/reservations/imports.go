package reservations

import (
	"errors"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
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
	request := call.Request("import stays", hotelID, given)
	plan := func(command *fsm.Command) *refusal.Refusal {
		entry := call.BasePlan(command, hotelID)
		if refused := service.Usable(entry, service.Hotels); refused != nil {
			return refused
		}
		command.Import = &fsm.Import{Stays: make([]fsm.Imported, len(given.Stays))}
		for i := range given.Stays {
			command.Import.Stays[i] = entry.Hotel.Import(&given.Stays[i], call.Now())
			if refused := oldIDs[given.Stays[i].ID]; refused != nil {
				command.Import.Stays[i] = fsm.Imported{Refusal: refused}
			}
		}
		return nil
	}
	if call.DryRun {
		return tryImport(call, plan)
	}
	result, err := call.Write(request, plan)
	if err != nil {
		return wire.StayVerdicts{}, err
	}
	var answer wire.StayVerdicts
	for _, verdict := range result.Verdicts.Stays {
		answer.Stays = append(answer.Stays, verdictDocument(result, verdict))
	}
	return answer, nil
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
func tryImport(call *service.Call, plan service.Plan) (answer wire.StayVerdicts, err error) {
	command, err := call.PlanOnly(plan)
	if err != nil {
		return answer, err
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
			answer.Stays = append(answer.Stays, doc)
		}
	})
	return answer, err
}

func verdictDocument(at fsm.Result, verdict fsm.Verdict) wire.StayVerdict {
	if refused, ok := errors.AsType[*refusal.Refusal](explained(at, service.AsError(verdict.Refusal))); ok {
		return wire.StayVerdict{Code: wire.Code(refused.Code), Detail: words.ForPrograms(refused)}
	}
	return wire.StayVerdict{Existing: verdict.Existing}
}
