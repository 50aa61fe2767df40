#pragma once

#include "diagnose/rules.h"

// Libraries that drivers and layers need, and do not get.
namespace icd {

bool cannot_be_loaded(const Driver& driver);
/// Drivers that lack the same libraries share one finding.
void judge_load_failure(Inquest& inquest, const Driver& driver);
/// A driver for the processor cannot lack its hardware, so without a device it lacks a part of its own.
void judge_processor_module(Inquest& inquest, const Driver& driver);
void judge_broken_layers(Inquest& inquest);

} // namespace icd
