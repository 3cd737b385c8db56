# A deployment for a work pool. Set the pool and the workspace, then:
#   prefect deploy --prefect-file deployments/prefect.yaml --name update
# The workers need sameware installed, and the workspace on a disk that they can reach.
name: sameware

# The flow comes from the installed package, so there is no code to fetch.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $SAMEWARE_WORKSPACE }}"

deployments:
  - name: update
    entrypoint: sameware.flows.workspace.update_flow
    parameters:
      workspace: "{{ $SAMEWARE_WORKSPACE }}"
    work_pool:
      name: "{{ $SAMEWARE_WORK_POOL }}"
    schedules:
      - cron: "0 * * * *"
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW
