package provider

import (
	"encoding/json"
	"fmt"

	"github.com/shopspring/decimal"
)

// privateState is what Terraform keeps of a resource beside its attributes. It is saved with the state, so a
// refresh that finds nothing new must leave it as it is, or saved plans go stale. Fields that earlier versions
// wrote are dropped.
type privateState struct {
	// Locations are where the resource's databases were when a guard was created, or when an assertion with
	// recheck = "on_change" last ran. A state that lacks them gets them at its next refresh.
	Locations []string `json:"locations,omitempty"`
	// BaselineBeforeRefresh is what baseline_count was before a refresh moved it: see baselinesToMeet.
	BaselineBeforeRefresh *decimal.Decimal `json:"baseline_before_refresh,omitempty"`
	// SeveralPolls marks a wait that one passing run does not satisfy, so that a plan with no refresh runs it again.
	// A state that lacks it opens with no change planned, and gets it at its next refresh or update.
	SeveralPolls bool `json:"several_polls,omitempty"`
	// ReplacedGuard is set in a plan only: see guardRegistry.
	ReplacedGuard string `json:"replaced_guard,omitempty"`
}

func readPrivate(data []byte) (*privateState, error) {
	private := &privateState{}
	if len(data) == 0 {
		return private, nil
	}
	if err := json.Unmarshal(data, private); err != nil {
		return nil, fmt.Errorf("reading private state: %w", err)
	}
	return private, nil
}

func (p *privateState) bytes() []byte {
	data, _ := json.Marshal(p) // strings and decimals always encode
	if string(data) == "{}" {
		return nil
	}
	return data
}
