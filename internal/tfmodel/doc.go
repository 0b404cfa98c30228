// Package tfmodel turns Terraform's values into ours and back. It runs nothing. It works on raw values, because
// the framework's reflection costs more than a small query.
//
// An argument is one entry in a list of args, which gives its name, type and description, and stores its value.
// A result is one entry in a list of results, which gives its name, type and description, says when it is set,
// and encodes it. A Definition joins these lists into the schema of a check or a comparison in one Form.
//
// A Record is a configuration, plan or state. Decoding its arguments gives a Config, and a
// Draft puts a Config's arguments and the results of a Run together into a new plan or state.
package tfmodel
