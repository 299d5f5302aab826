"""JUnit XML, for GitLab and Jenkins: a suite for each student and a case for each check."""

import re
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.reports.feedback import check_lines, overview, points, repository_path, standing
from grader.reports.text import printable
from grader.results import CheckResult, Results, SubmissionResult, figure

_OUTCOMES = {"fail": "failure", "skip": "skipped", "review": "skipped"}


def write(results: Results, stream: TextIO) -> None:
    root = Element("testsuites", name=results.assignment)
    root.extend([_suite(results, submission) for submission in results.submissions])
    _count(root)
    indent(root)
    # In ASCII, the file is right whatever the stream's encoding.
    text = tostring(root, encoding="us-ascii", xml_declaration=False).decode()
    # GitLab and Jenkins take [[ATTACHMENT|path]] for a file to publish.
    text = re.sub(r"\[(?=\[)", "[ ", text)
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n')


def _suite(results: Results, submission: SubmissionResult) -> Element:
    name = printable(f"{results.assignment}.{submission.id}")
    suite = Element("testsuite", name=name)
    properties = SubElement(suite, "properties")
    for field in ("score", "pending", "max_score"):
        SubElement(properties, "property", name=field, value=figure(getattr(submission, field)))
    SubElement(properties, "property", name="final", value=str(submission.final).lower())
    suite.extend([_case(name, submission, check) for check in submission.checks])
    said = "\n".join(overview(results, submission))
    if not submission.final:  # every check may have passed, and GitLab shows only cases
        case = SubElement(suite, "testcase", classname=name, name="the mark is final")
        SubElement(case, "skipped", message=standing(submission)).text = said
    SubElement(suite, "system-out").text = said
    _count(suite)
    return suite


def _case(suite: str, submission: SubmissionResult, check: CheckResult) -> Element:
    case = Element("testcase", classname=suite, name=check.id)
    paths = (repository_path(submission, finding) for finding in check.findings)
    if path := next(filter(None, paths), None):
        case.set("file", path)
    verdict = f"{check.status}: {points(check)}"
    said = "\n".join([verdict, *check_lines(check)])
    if check.status == "pass":
        SubElement(case, "system-out").text = said
    else:
        codes = dict.fromkeys(finding.code for finding in check.findings)
        SubElement(case, _OUTCOMES[check.status], message=", ".join([verdict, *codes])).text = said
    return case


def _count(element: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
