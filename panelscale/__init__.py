"""The Python side of panelscale: what its dbt models call where SQL can't do the job."""
