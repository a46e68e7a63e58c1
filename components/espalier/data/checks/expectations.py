"""Runs expectations with great-expectations, and turns the unmet ones into findings."""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from shutil import copytree
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)

from espalier.data.findings import Finding, Severity


@dataclass(frozen=True)
class Rule:
    """A column whose values must lie in a range. `explain` words the fault for one row of the table."""

    kind: str
    severity: Severity
    table: str
    column: str
    title: str
    explain: Callable[[Any], str]
    least: float | None = None
    most: float | None = None


def check(tables: dict[str, pd.DataFrame], rules: list[Rule], data_docs: Path | None) -> list[Finding]:
    """Every table has a `file` column. Data Docs are written to `data_docs`, if that is given."""
    by_table = defaultdict(list)
    for rule in rules:
        if len(tables[rule.table]):
            by_table[rule.table].append(rule)

    with tempfile.TemporaryDirectory() as scratch:
        site = {
            "class_name": "SiteBuilder",
            "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": scratch},
        }
        configuration = DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            data_docs_sites={"data": site},
            progress_bars=ProgressBarsConfig(globally=False),
            analytics_enabled=False,
        )
        context = gx.get_context(configuration, mode="ephemeral")
        findings = [
            finding
            for name, own in by_table.items()
            for rule in _unmet(context, name, tables[name], own)
            for finding in _offenders(tables[name], rule)
        ]
        if data_docs:
            context.build_data_docs()
            copytree(scratch, data_docs, dirs_exist_ok=True)
    return findings


def _unmet(context: Any, name: str, table: pd.DataFrame, rules: list[Rule]) -> list[Rule]:
    expectations = [
        gx.expectations.ExpectColumnValuesToBeBetween(
            column=rule.column,
            min_value=rule.least,
            max_value=rule.most,
            description=rule.title,
            severity="critical" if rule.severity == "error" else rule.severity,
            meta={"kind": rule.kind},
        )
        for rule in rules
    ]
    # A range check lets a missing value through.
    expectations += [
        gx.expectations.ExpectColumnValuesToNotBeNull(column=rule.column, meta={"kind": rule.kind}) for rule in rules
    ]
    asset = context.data_sources.add_pandas(name).add_dataframe_asset(name)
    definition = gx.ValidationDefinition(
        name=name,
        data=asset.add_batch_definition_whole_dataframe(name),
        suite=context.suites.add(gx.ExpectationSuite(name=name, expectations=expectations)),
    )
    outcome = context.validation_definitions.add(definition).run(
        batch_parameters={"dataframe": table[list({rule.column: None for rule in rules})]}
    )
    failed = {result.expectation_config.meta["kind"] for result in outcome.results if not result.success}
    return [rule for rule in rules if rule.kind in failed]


def _offenders(table: pd.DataFrame, rule: Rule) -> list[Finding]:
    """Found with pandas, because great-expectations takes most of a minute to list a million rows."""
    least = float("-inf") if rule.least is None else rule.least
    most = float("inf") if rule.most is None else rule.most
    rows = table[~table[rule.column].between(least, most)].itertuples(index=False)
    return [Finding(rule.severity, rule.kind, row.file, rule.explain(row)) for row in rows]
