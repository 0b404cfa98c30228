package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// framework is the server that the framework makes, with the optional calls that we need passed on.
type framework interface {
	tfprotov6.ProviderServer
	tfprotov6.ActionServer
}

// server answers the calls that Terraform makes for each gate, and leaves the rest to the framework.
type server struct {
	framework
	provider *Provider
}

func newServer(p *Provider) server {
	return server{providerserver.NewProtocol6(p)().(framework), p}
}

func (s server) ValidateDataResourceConfig(_ context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	diags, err := validateOnWire(s.provider.dataSources[req.TypeName], req.Config)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: diags}, nil
}

func (s server) ValidateResourceConfig(_ context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	diags, err := validateOnWire(s.provider.resources[req.TypeName].kind, req.Config)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diags}, nil
}

func (s server) ValidateEphemeralResourceConfig(_ context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	diags, err := validateOnWire(s.provider.ephemeral, req.Config)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: diags}, nil
}

func validateOnWire(k kind, wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
	config, err := k.Unmarshal(wire)
	if err != nil {
		return nil, err
	}
	return onWire(k.validate(config)), nil
}

func (s server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	state, diags, err := readOnWire(ctx, s.provider.dataSources[req.TypeName], req.Config)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: diags}, nil
}

func (s server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	result, diags, err := readOnWire(ctx, s.provider.ephemeral, req.Config)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.OpenEphemeralResourceResponse{Result: result, Diagnostics: diags}, nil
}

func readOnWire(ctx context.Context, k kind, given *tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, []*tfprotov6.Diagnostic, error) {
	config, err := k.Unmarshal(given)
	if err != nil {
		return nil, nil, err
	}
	result, diags := k.once(ctx, config, nil)
	wire, err := result.Marshal()
	if err != nil {
		return nil, nil, err
	}
	return wire, onWire(diags), nil
}

func (s server) UpgradeResourceState(_ context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	a, exists := s.provider.resources[req.TypeName]
	if !exists || req.Version != stateVersion {
		return nil, fmt.Errorf("the state of this %s was written by a newer version of the provider", req.TypeName)
	}
	state, err := a.ReadState(req.RawState.JSON)
	if err != nil {
		return nil, err
	}
	if state.IsGuard() {
		a.session().guards.add(state)
	}
	wire, err := state.Marshal()
	if err != nil {
		return nil, err
	}
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: wire}, nil
}

func (s server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	a := s.provider.resources[req.TypeName]
	prior, priorErr := a.Unmarshal(req.CurrentState)
	private, privateErr := readPrivate(req.Private)
	if err := errors.Join(priorErr, privateErr); err != nil {
		return nil, err
	}
	state, diags := a.refresh(ctx, prior, private)
	wire, err := state.Marshal()
	if err != nil {
		return nil, err
	}
	return &tfprotov6.ReadResourceResponse{NewState: wire, Private: private.bytes(), Diagnostics: onWire(diags)}, nil
}

func (s server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	a := s.provider.resources[req.TypeName]
	prior, priorErr := a.Unmarshal(req.PriorState)
	config, configErr := a.Unmarshal(req.Config)
	private, privateErr := readPrivate(req.PriorPrivate)
	if err := errors.Join(priorErr, configErr, privateErr); err != nil {
		return nil, err
	}
	plan, replace, diags := a.plan(ctx, prior, config, private)
	wire, err := plan.Marshal()
	if err != nil {
		return nil, err
	}
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedState: wire, PlannedPrivate: private.bytes(), Diagnostics: onWire(diags)}
	if replace {
		resp.RequiresReplace = []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("triggers")}
	}
	return resp, nil
}

func (s server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	a := s.provider.resources[req.TypeName]
	prior, priorErr := a.Unmarshal(req.PriorState)
	plan, planErr := a.Unmarshal(req.PlannedState)
	private, privateErr := readPrivate(req.PlannedPrivate)
	if err := errors.Join(priorErr, planErr, privateErr); err != nil {
		return nil, err
	}
	state, diags := a.apply(ctx, prior, plan, private)
	wire, err := state.Marshal()
	if err != nil {
		return nil, err
	}
	return &tfprotov6.ApplyResourceChangeResponse{NewState: wire, Private: private.bytes(), Diagnostics: onWire(diags)}, nil
}

// CloseEphemeralResource has nothing to close: a check holds no connection of its own.
func (s server) CloseEphemeralResource(context.Context, *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}
