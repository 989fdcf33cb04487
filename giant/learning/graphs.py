"""The one place that imports DGL, and graphs for a whole batch from arrays."""

import os
import sys
from dataclasses import dataclass
from types import ModuleType

import numpy as np
import torch

# Without a backend DGL prints a notice and writes to the home folder.
os.environ.setdefault("DGLBACKEND", "pytorch")
# GraphBolt is compiled for a few old releases of torch and refuses the rest; nothing here uses it.
sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))

import dgl
import dgl.nn
