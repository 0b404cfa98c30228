package tfmodel

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Unmarshal opens a configuration, plan or state that Terraform sent.
func (d *Definition) Unmarshal(wire *tfprotov6.DynamicValue) (Record, error) {
	if rec, found := d.recent.get(wire.MsgPack); found {
		return rec, nil
	}
	raw, err := wire.Unmarshal(d.Type)
	if err != nil {
		return Record{}, err
	}
	rec := d.Record(raw)
	rec.wire = wire
	d.recent.put(rec)
	return rec, nil
}

// Marshal encodes a record for Terraform. One that came from Terraform goes back as it came.
func (rec Record) Marshal() (*tfprotov6.DynamicValue, error) {
	if rec.wire != nil {
		return rec.wire, nil
	}
	raw := null(rec.Type)
	if rec.Exists() {
		raw = tftypes.NewValue(rec.Type, rec.values)
	}
	wire, err := tfprotov6.NewDynamicValue(rec.Type, raw)
	if err != nil {
		return nil, err
	}
	return &wire, nil
}
