#!/bin/sh
# ROWCOUNT_URL and ROWCOUNT_PASSWORD come from the pipeline's secrets. Publish reports/*.xml whatever the outcome.
set -eu
rm -rf reports
"${TERRAFORM:-terraform}" plan -input=false -out=plan
"${TERRAFORM:-terraform}" apply -input=false plan
