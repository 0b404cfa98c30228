package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rowcount/internal/tfmodel"
)

// framework is the server that the framework makes, with the optional calls that we need passed on.
type framework interface {
	tfprotov6.ProviderServer
	tfprotov6.ActionServer
}

// shortcut answers the calls that a plan makes for each gate, with the same functions as the framework would
// reach. It spares them the framework's walks over every attribute and cell, which cost more than the queries.
type shortcut struct {
	framework
	p *Provider
}

func (s shortcut) ValidateDataResourceConfig(_ context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	diags, err := s.p.dataSources[req.TypeName].validateRaw(req.Config)
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: diags}, err
}

func (s shortcut) ValidateResourceConfig(_ context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	diags, err := s.p.resources[req.TypeName].validateRaw(req.Config)
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diags}, err
}

func (s shortcut) ValidateEphemeralResourceConfig(_ context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	diags, err := s.p.ephemeral.validateRaw(req.Config)
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: diags}, err
}

func (k kind) validateRaw(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
	config, err := wire.Unmarshal(k.Type)
	if err != nil {
		return nil, err
	}
	return onWire(k.validate(config)), nil
}

func (s shortcut) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	state, diags, err := s.p.dataSources[req.TypeName].onceRaw(ctx, req.Config)
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: diags}, err
}

func (s shortcut) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	result, diags, err := s.p.ephemeral.onceRaw(ctx, req.Config)
	return &tfprotov6.OpenEphemeralResourceResponse{Result: result, Diagnostics: diags}, err
}

func (k kind) onceRaw(ctx context.Context, given *tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, []*tfprotov6.Diagnostic, error) {
	config, err := given.Unmarshal(k.Type)
	if err != nil {
		return nil, nil, err
	}
	result, diags := k.once(ctx, config, nil)
	wire, err := tfprotov6.NewDynamicValue(k.Type, result)
	return &wire, onWire(diags), err
}

func (s shortcut) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if a := s.p.resources[req.TypeName]; a != nil && req.Version == stateVersion {
		if state, err := req.RawState.Unmarshal(a.Type); err == nil {
			wire, err := tfprotov6.NewDynamicValue(a.Type, state)
			return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &wire}, err
		}
	}
	return s.framework.UpgradeResourceState(ctx, req)
}

func (s shortcut) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	a := s.p.resources[req.TypeName]
	prior, err := req.CurrentState.Unmarshal(a.Type)
	private, privateErr := readPrivate(req.Private)
	if err = errors.Join(err, privateErr); err != nil {
		return nil, err
	}
	state, diags := a.refresh(ctx, prior, private)
	wire, err := tfprotov6.NewDynamicValue(a.Type, state)
	return &tfprotov6.ReadResourceResponse{NewState: &wire, Private: private.bytes(), Diagnostics: onWire(diags)}, err
}

func (s shortcut) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	a := s.p.resources[req.TypeName]
	prior, priorErr := req.PriorState.Unmarshal(a.Type)
	config, err := req.Config.Unmarshal(a.Type)
	private, privateErr := readPrivate(req.PriorPrivate)
	if err = errors.Join(priorErr, err, privateErr); err != nil {
		return nil, err
	}
	plan, replace, diags := a.plan(ctx, prior, config, private)
	wire, err := tfprotov6.NewDynamicValue(a.Type, plan)
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedState: &wire, PlannedPrivate: private.bytes(), Diagnostics: onWire(diags)}
	if replace {
		resp.RequiresReplace = []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("triggers")}
	}
	return resp, err
}

func (s shortcut) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	a := s.p.resources[req.TypeName]
	prior, priorErr := req.PriorState.Unmarshal(a.Type)
	plan, err := req.PlannedState.Unmarshal(a.Type)
	if err = errors.Join(priorErr, err); err != nil {
		return nil, err
	}
	state, diags := a.apply(ctx, prior, plan)
	wire, err := tfprotov6.NewDynamicValue(a.Type, state)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: &wire, Private: req.PlannedPrivate, Diagnostics: onWire(diags)}, err
}

func (s shortcut) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	if req.Name == toCSVName && len(req.Arguments) == 2 {
		rows, rowsErr := req.Arguments[0].Unmarshal(tftypes.DynamicPseudoType)
		columns, columnsErr := req.Arguments[1].Unmarshal(tftypes.List{ElementType: tftypes.String})
		if rowsErr == nil && columnsErr == nil {
			if text, failed := tfmodel.CSV(rows, columns); failed == nil {
				wire, err := tfprotov6.NewDynamicValue(tftypes.String, tftypes.NewValue(tftypes.String, text))
				return &tfprotov6.CallFunctionResponse{Result: &wire}, err
			}
		}
	}
	return s.framework.CallFunction(ctx, req) // which words the error
}
