package service

import (
	"cmp"
	"errors"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
)

// maxImportBytes keeps an import's command within a log entry.
const maxImportBytes = 256 << 10

// ImportStays brings in stays that were sold elsewhere, and says what became of each. It sends no message.
func (s *Service) ImportStays(call *Call, hotelID string, given *wire.StayImport) (wire.StayVerdicts, error) {
	if len(given.Stays) < 1 || len(given.Stays) > wire.MaxImportedStays {
		return wire.StayVerdicts{}, rules.Invalid("stays must have 1 to %d entries", wire.MaxImportedStays)
	}
	if checkID("id", hotelID) != nil {
		return wire.StayVerdicts{}, usable(nil, hotels)
	}
	oldIDs, err := s.oldIDsAmong(given.Stays)
	if err != nil {
		return wire.StayVerdicts{}, err
	}
	request := call.request("import stays", hotelID, given)
	plan := func(command *fsm.Command) *refusal.Refusal {
		place := s.basePlan(command, hotelID)
		if refused := cmp.Or(usable(place, hotels), s.roomOnDisk(request)); refused != nil {
			return refused
		}
		command.Import = &fsm.Import{Stays: make([]fsm.Imported, len(given.Stays))}
		for i := range given.Stays {
			command.Import.Stays[i] = place.Hotel.Import(&given.Stays[i], s.now())
			if refused := oldIDs[given.Stays[i].ID]; refused != nil {
				command.Import.Stays[i] = fsm.Imported{Refusal: refused}
			}
		}
		if len(codec.Append(nil, command.Import)) > maxImportBytes {
			return rules.Invalid("these stays take more than %d KiB; send fewer at a time", maxImportBytes>>10)
		}
		return nil
	}
	if call.DryRun {
		return s.tryImport(call, plan)
	}
	result, err := s.write(call, request, plan)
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
func (s *Service) oldIDsAmong(stays []wire.ImportedStay) (map[string]*refusal.Refusal, error) {
	refusals := map[string]*refusal.Refusal{}
	for i := range stays {
		if err := s.freeOfOldIDs(stays[i].ID); hasCode(err, refusal.Exists) {
			refusals[stays[i].ID], _ = errors.AsType[*refusal.Refusal](err)
		} else if err != nil {
			return nil, err
		}
	}
	return refusals, nil
}

// tryImport judges each stay as if it were the only one, and writes nothing.
func (s *Service) tryImport(call *Call, plan func(*fsm.Command) *refusal.Refusal) (answer wire.StayVerdicts, err error) {
	command, err := s.rehearse(call, plan)
	if err != nil {
		return answer, err
	}
	err = s.node.State().View(func(state *fsm.State) {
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
	if refused, ok := errors.AsType[*refusal.Refusal](explained(at, refusalOrNil(verdict.Refusal))); ok {
		return wire.StayVerdict{Code: wire.Code(refused.Code), Detail: refused.Detail}
	}
	return wire.StayVerdict{Existing: verdict.Existing}
}
