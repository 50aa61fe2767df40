// Shows findings, and the closing verdict.
#pragma once

#include "knowledge/catalogue.h"
#include "knowledge/opencl_errors.h"
#include "report/page.h"

namespace icd {

/// Errors and warnings in full. Notes take one line each, unless the page is verbose.
void show_findings(Page& page, const Findings& findings);
void show_advice(Page& page, const std::vector<Advice>& remedy);

/// ", 1 error, 2 warnings", or nothing.
std::string tally(const Findings& findings);
Ink ink_of(const Findings& findings);

void show_catalogue(Page& page);
void show_explanation(Page& page, const CatalogueRow& row);
void show_explanation(Page& page, const OpenClError& error);

} // namespace icd
